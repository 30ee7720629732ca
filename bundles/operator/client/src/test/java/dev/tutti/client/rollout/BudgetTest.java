package dev.tutti.client.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.rollout.Participant.Role;
import dev.tutti.planner.split.Pace;
import dev.tutti.planner.split.Portion;
import dev.tutti.protocol.document.Share;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole rollouts to 100 instances, of which each does at once what its wave says. */
class BudgetTest {
    private static final int INSTANCES = 100;
    private static final int SEEDS = Integer.getInteger("tutti.seeds", 30);

    @ParameterizedTest
    @CsvSource({"5, 5", "5, 25", "0, 25"})
    void onlyTheWaveOfTheFirstFailureCanPassTheBudgetByMoreThanOne(int budget, int wave) {
        var pace = new Pace(new Portion(1, false), List.of(new Portion(wave, false)), new Portion(budget, false), 30);
        for (int badOn : List.of(10, 30, 60)) {
            int[] failures = IntStream.range(0, SEEDS)
                    .map(seed -> failuresOf(pace, badOn, new Random(seed * 7919L)))
                    .toArray();
            System.out.printf(
                    "budget %d, waves of %d, bad on %d: at most %d failed, %d of %d within the budget and one%n",
                    budget,
                    wave,
                    badOn,
                    IntStream.of(failures).max().orElseThrow(),
                    IntStream.of(failures).filter(each -> each <= budget + 1).count(),
                    SEEDS);
        }
    }

    private static int failuresOf(Pace pace, int badOn, Random random) {
        List<Role> fates = new ArrayList<>(Collections.nCopies(badOn, Role.FAILED));
        fates.addAll(Collections.nCopies(INSTANCES - badOn, Role.HEALTHY));
        Collections.shuffle(fates, random);
        List<Role> roles = new ArrayList<>(Collections.nCopies(INSTANCES, Role.READY));
        var schedule = new Schedule(
                List.of(new Schedule.Pool("slowly", pace, List.of("store"))),
                null,
                new Schedule.Stable(0, 0, Map.of(), Map.of()),
                Map.of());
        int limit = pace.budget().number() + 1;
        boolean strict = pace.waves().get(0).number() <= limit;
        while (true) {
            var waves = new Waves(schedule, Ruling.none(1), WavesTest.census(roles), Advice.PATIENCE);
            int failed = Collections.frequency(roles, Role.FAILED);
            if (waves.breach() != null) {
                return failed;
            }
            Share share = waves.next().ruling().clearanceFor("store").share();
            int[] places = IntStream.range(0, INSTANCES).filter(share::includes).toArray();
            int trusted = strict || failed > 0 ? 0 : Collections.frequency(roles, Role.HEALTHY);
            assertThat(places.length).isBetween(1, Math.max(limit - failed, trusted));
            IntStream.of(places).forEach(place -> roles.set(place, fates.get(place)));
        }
    }
}
