package dev.tutti.client.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.rollout.Participant.Role;
import dev.tutti.identity.Address;
import dev.tutti.planner.split.Pace;
import dev.tutti.planner.split.Portion;
import dev.tutti.protocol.document.Clearance.State;
import dev.tutti.protocol.document.Share;
import dev.tutti.protocol.document.Stance;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WavesTest {
    private static final Pace PACE =
            new Pace(Portion.parse("1", 1), List.of(Portion.parse("25%", 1)), Portion.parse("2", 0), 30);
    private static final Schedule SCHEDULE = new Schedule(
            List.of(new Schedule.Pool("slowly", PACE, List.of("store"))),
            null,
            new Schedule.Stable(0, 0, Map.of(), Map.of()),
            Map.of());

    private static Census census(List<Role> roles) {
        return new Census(IntStream.range(0, roles.size())
                .mapToObj(place -> {
                    var status = new InstanceStatus(
                            new Address("store", "org"),
                            "" + place,
                            true,
                            1,
                            InstanceStatus.Standing.BEHIND,
                            List.of(),
                            null,
                            "",
                            List.of());
                    var stance = new Stance(Stance.Mark.READY, State.OPEN, 1);
                    return new Census.Member(
                            new Participant("store", place, true, true, status, stance), roles.get(place));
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
}
