package dev.tutti.client.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.rollout.Participant.Role;
import dev.tutti.identity.Address;
import dev.tutti.planner.split.Pace;
import dev.tutti.planner.split.Portion;
import dev.tutti.planner.split.RolloutPolicies;
import dev.tutti.protocol.document.Clearance.State;
import dev.tutti.protocol.document.Share;
import dev.tutti.protocol.document.Stance;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WavesTest {
    private static final Pace PACE =
            new Pace(Portion.parse("1", 1), List.of(Portion.parse("25%", 1)), Portion.parse("2", 0), 30);
    private static final Schedule SCHEDULE = new Schedule(
            List.of(new Schedule.Pool("slowly", PACE, List.of("store"))),
            null,
            new Schedule.Stable(0, 0, Map.of(), Map.of()),
            Map.of());

    static Census census(List<Role> roles) {
        return census(roles, place -> "store");
    }

    /** Agents whose names have a hyphen are of one pattern. */
    private static Census census(List<Role> roles, IntFunction<String> agents) {
        return new Census(IntStream.range(0, roles.size())
                .mapToObj(place -> {
                    String agent = agents.apply(place);
                    var status = new InstanceStatus(
                            new Address(agent, "org"),
                            "" + place,
                            true,
                            1,
                            InstanceStatus.Standing.BEHIND,
                            List.of(),
                            null,
                            "",
                            List.of());
                    var stance = new Stance(Stance.Mark.READY, State.OPEN, 1);
                    String pattern = agent.replaceFirst("-.*", "-*");
                    return new Census.Member(
                            new Participant(agent, pattern, place, true, true, status, stance), roles.get(place));
                })
                .toList());
    }

    private static Waves waves(long calm, Role... roles) {
        return new Waves(SCHEDULE, Ruling.none(1), census(List.of(roles)), calm);
    }

    @Test
    void aShareStaysSmallAndLetsNoMoreStartThanItsWaveWhoeverComesBack() {
        var random = new Random(1);
        for (int round = 0; round < 50; round++) {
            List<Role> roles = new ArrayList<>(Collections.nCopies(2_000, Role.READY));
            double offline = 0.9 * random.nextDouble();
            roles.replaceAll(any -> random.nextDouble() < offline ? Role.OFFLINE : Role.READY);
            roles.set(random.nextInt(roles.size()), Role.HEALTHY);

            Share share = Wave.next(census(roles), PACE).get("store");

            assertThat(share.except()).hasSizeLessThanOrEqualTo(64);
            assertThat(IntStream.range(0, roles.size())
                            .filter(place -> share.includes(place) && roles.get(place) != Role.HEALTHY)
                            .count())
                    .isBetween(1L, 500L);
        }
    }

    @Test
    void aFailedCanaryOrOneMoreThanTheBudgetAborts() {
        assertThat(waves(0, Role.FAILED, Role.READY).breach()).contains("canary");
        assertThat(waves(0, Role.FAILED).breach()).contains("canary");
        assertThat(waves(0, Role.HEALTHY, Role.FAILED, Role.FAILED).breach()).isNull();
        assertThat(waves(0, Role.HEALTHY, Role.FAILED, Role.FAILED, Role.FAILED).breach())
                .contains("budget of 2");
    }

    @Test
    void aCanaryThatGoesSilentHoldsTheRolloutAndALaterInstanceDoesNot() {
        assertThat(waves(Advice.RECONNECTING, Role.SILENT, Role.READY)
                        .next()
                        .ruling()
                        .shares())
                .isEmpty();
        assertThat(waves(Advice.PATIENCE, Role.HEALTHY, Role.SILENT, Role.READY)
                        .next()
                        .ruling()
                        .shares())
                .isNotEmpty();
    }

    @Test
    void anInstanceThatStandsByIsNoCanaryForThoseThatAreOffline() {
        Advice advice = waves(Advice.RECONNECTING, Role.ASIDE, Role.OFFLINE).next();

        assertThat(advice.ruling().state()).isEqualTo(State.OPEN);
        assertThat(advice.waitingFor()).contains("a canary among store/1@org;");
        assertThat(waves(0, Role.ASIDE, Role.ASIDE).next().ruling().state()).isEqualTo(State.COMPLETE);
    }

    @Test
    void anInstanceThatStandsByDoesNotConfirmForItsAgent() {
        Census both = census(List.of(Role.ASIDE, Role.OFFLINE));
        var unheard = new Census.Member(
                new Participant(
                        "store",
                        "store",
                        1,
                        true,
                        true,
                        both.members().get(1).participant().status(),
                        null),
                Role.OFFLINE);
        var census = new Census(List.of(both.members().get(0), unheard));

        Advice advice =
                new Ballot(new RolloutPolicies.Vote(600, false), Ruling.none(1), census, 0, false, false).next();

        assertThat(advice.waitingFor()).isEqualTo("store/1@org to confirm");
    }

    @Test
    void theAgentsOfAPatternHaveOneCanaryWhateverElseIsHealthy() {
        List<Role> roles = new ArrayList<>(Collections.nCopies(21, Role.READY));
        IntFunction<String> agents = place -> place == 0 ? "hub" : "store-" + place;
        var pool = new Schedule.Pool(
                "slowly", PACE, IntStream.range(0, 21).mapToObj(agents).toList());
        var schedule = new Schedule(List.of(pool), null, SCHEDULE.stable(), Map.of());
        Function<Role, Waves> withFirstStore = role -> {
            roles.set(1, role);
            return new Waves(schedule, Ruling.none(1), census(roles, agents), Advice.RECONNECTING);
        };
        roles.set(0, Role.HEALTHY);

        assertThat(withFirstStore.apply(Role.READY).next().ruling().shares()).containsOnlyKeys("store-1");
        assertThat(withFirstStore.apply(Role.SILENT).next().ruling().shares()).isEmpty();
        assertThat(withFirstStore.apply(Role.FAILED).breach()).contains("the canary store-1");
        assertThat(withFirstStore.apply(Role.HEALTHY).next().ruling().shares()).hasSize(3);
    }

    @Test
    void anOutageIsNotTakenForTheEnd() {
        assertThat(waves(0, Role.HEALTHY, Role.OFFLINE).next().ruling().state()).isEqualTo(State.OPEN);
        assertThat(waves(Advice.RECONNECTING, Role.HEALTHY, Role.OFFLINE)
                        .next()
                        .ruling()
                        .state())
                .isEqualTo(State.COMPLETE);
        assertThat(waves(Advice.RECONNECTING, Role.HEALTHY, Role.OFFLINE, Role.OFFLINE)
                        .next()
                        .ruling()
                        .state())
                .isEqualTo(State.OPEN);
    }

    /** Of 100, of which the rest are ready; so the budget is 2, and a wave is up to 25. */
    private static long nextWave(int healthy, int failed, int silent) {
        List<Role> roles = new ArrayList<>(Collections.nCopies(healthy, Role.HEALTHY));
        roles.addAll(Collections.nCopies(failed, Role.FAILED));
        roles.addAll(Collections.nCopies(silent, Role.SILENT));
        roles.addAll(Collections.nCopies(100 - roles.size(), Role.READY));
        Ruling next = waves(Advice.PATIENCE, roles.toArray(Role[]::new)).next().ruling();
        return IntStream.range(0, 100)
                .filter(next.clearanceFor("store").share()::includes)
                .count();
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0, 0, 1",
        "1, 0, 0, 3",
        "8, 0, 0, 8",
        "40, 0, 0, 25",
        "40, 0, 2, 25",
        "40, 0, 3, 0",
        "40, 1, 0, 2",
        "40, 2, 0, 1",
        "40, 1, 1, 1",
        "40, 2, 1, 0"
    })
    void wavesGrowWithTheHealthyAndAfterAFailureShrinkToWhatIsLeftOfTheBudget(
            int healthy, int failed, int silent, int size) {
        assertThat(nextWave(healthy, failed, silent)).isEqualTo(size);
    }

    @Test
    void latecomersAreNotLetGoIfAtTheRateSoFarTheyWouldExceedTheBudget() {
        Function<Integer, Advice> withOffline = offline -> {
            List<Role> roles = new ArrayList<>(List.of(Role.FAILED, Role.HEALTHY, Role.HEALTHY, Role.FAILED));
            roles.addAll(Collections.nCopies(offline, Role.OFFLINE));
            return waves(Advice.RECONNECTING, roles.toArray(Role[]::new)).next();
        };

        assertThat(withOffline.apply(1).ruling().state()).isEqualTo(State.COMPLETE);
        assertThat(withOffline.apply(2).waitingFor()).contains("more than the budget may fail");
    }

    @Test
    void anOfflineReplicaHasToConfirmOnlyIfAllAreRequired() {
        List<Census.Member> both = census(List.of(Role.READY, Role.OFFLINE)).members();
        var census = new Census(
                List.of(both.get(0), new Census.Member(both.get(1).participant().skipped(), Role.OFFLINE)));
        Function<Boolean, State> outcome =
                all -> new Ballot(new RolloutPolicies.Vote(1, all), Ruling.none(1), census, Advice.MOMENT, true, false)
                        .next()
                        .ruling()
                        .state();

        assertThat(outcome.apply(false)).isEqualTo(State.COMMITTED);
        assertThat(outcome.apply(true)).isEqualTo(State.ABORTED);
    }
}
