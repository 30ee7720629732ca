package dev.tutti.planner.bid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuctionTest {
    private static final Needs MEMORY = Needs.of(new Resources(0, 600, 0));

    private static Map<String, String> gateway(int load) {
        return Map.of("cores", "100", "load", "" + load, "memory.total", "1000", "memory.free", "1000");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void amongAThousandTheIdlestCoordinatesAndEachGetsAFewDozenMessagesAndThenNone(boolean alike) {
        var bazaar = new Bazaar(
                IntStream.range(0, 1_000)
                        .mapToObj(index -> gateway(alike ? 0 : 1_000 - index))
                        .toList(),
                new Random(1));
        List<Bazaar.Stand> stands = bazaar.announce(new Bazaar.Job(3, MEMORY));
        bazaar.run(30_000);
        long deliveries = bazaar.deliveries;
        bazaar.run(3_600_000);

        assertThat(bazaar.deliveries).isEqualTo(deliveries).isLessThan(40 * 1_000);
        assertThat(Bazaar.holdersAmong(stands)).hasSize(3);
        if (!alike) {
            assertThat(Bazaar.holdersAmong(stands)).containsExactly(997, 998, 999);
            assertThat(stands.get(0).auction.stake().award().coordinator().name())
                    .isEqualTo("999");
        }
    }

    @Test
    void anOfferThatNoLongerFitsGoesToTheNextAndOneThatFitsNowhereWaitsInSilence() {
        for (int seed = 0; seed < 50; seed++) {
            var bazaar = new Bazaar(List.of(gateway(0), gateway(50)), new Random(seed));
            List<List<Bazaar.Stand>> all = IntStream.range(0, 3)
                    .mapToObj(any -> bazaar.announce(new Bazaar.Job(1, MEMORY)))
                    .toList();
            bazaar.run(20_000);
            long deliveries = bazaar.deliveries;
            bazaar.run(60_000);

            assertThat(all.stream().flatMap(stands -> Bazaar.holdersAmong(stands).stream()))
                    .containsExactlyInAnyOrder(0, 1);
            assertThat(bazaar.deliveries).isEqualTo(deliveries);
        }
    }

    @Test
    void workThatFitsAnywhereLeavesTheCheapestInstanceToWorkThatFitsOnlyThere() {
        Map<String, String> cheapest = new HashMap<>(gateway(0));
        cheapest.put("disk.kind", "ssd");
        for (int seed = 0; seed < 50; seed++) {
            var bazaar = new Bazaar(List.of(cheapest, gateway(40), gateway(50)), new Random(seed));
            List<Bazaar.Stand> easy = bazaar.announce(new Bazaar.Job(1, MEMORY));
            List<Bazaar.Stand> particular =
                    bazaar.announce(new Bazaar.Job(1, new Needs(MEMORY.amounts(), List.of("ssd"), Map.of())));
            bazaar.run(20_000);

            assertThat(Bazaar.holdersAmong(particular)).containsExactly(0);
            assertThat(Bazaar.holdersAmong(easy)).containsExactly(1);
        }
    }

    @Test
    void whatIsReservedCountsOnceWhetherItIsInUseYetOrNot() {
        Map<String, String> facts = new HashMap<>(Map.of("memory.total", "4000", "memory.free", "1000"));
        facts.putAll(Reservations.NONE
                .with("app", new Reservations.Share(MEMORY.amounts(), 1), facts)
                .facts());
        assertThat(Means.of(facts).room().memory()).isEqualTo(400);
        facts.put("memory.free", "400");
        assertThat(Means.of(facts).room().memory()).isEqualTo(400);
        facts.put("memory.free", "100");
        assertThat(Means.of(facts).quote(MEMORY).describe())
                .isEqualTo("too little memory: needs 600 MiB more, has 100 MiB left");
    }

    @Test
    void settingsWeighThePriceAndEachNeedHasItsRefusal() {
        Map<String, String> facts = new HashMap<>(gateway(20));
        facts.putAll(Map.of("price.base", "7", "price.load", "0.5", "disk.kind", "sd", "capacity.cpus", "1.5"));
        Means means = Means.of(facts);
        var near = new Needs(Resources.NONE, Needs.ANY_STORAGE, Map.of("db", 50L));

        assertThat(means.quote(MEMORY).describe()).isEqualTo("price 37 = base 7 + load 10 + fullness 20");
        assertThat(means.quote(Needs.of(new Resources(2_000, 0, 0))).describe())
                .isEqualTo("too little CPU: needs 2 more, has 1.5 left");
        assertThat(means.quote(Needs.of(new Resources(0, 0, 1))).refusal()).isEqualTo("too little disk");
        assertThat(means.quote(new Needs(Resources.NONE, List.of("ssd", "emmc"), Map.of()))
                        .describe())
                .isEqualTo("the wrong kind of storage: needs ssd or emmc, has sd");
        assertThat(means.quote(near, any -> 51L).describe()).isEqualTo("too far from db: needs 50 ms, has 51 ms");
        assertThat(means.quote(near, any -> null).refusal()).isEqualTo("no answer from db");
        assertThat(means.quote(near, any -> 50L).refuses()).isFalse();
    }

    @Test
    void noInstanceCanUseUpTheTerms() {
        var bazaar = new Bazaar(List.of(gateway(0), gateway(50)), new Random(1));
        List<Bazaar.Stand> stands = bazaar.announce(new Bazaar.Job(1, MEMORY));
        var faulty = new Party("faulty", "key");
        for (Bazaar.Stand stand : stands) {
            stand.auction.hear(faulty, new Award(Long.MAX_VALUE - 1, 1, 0, faulty, "", stand.quota(), List.of()), 0);
            stand.auction.hear(faulty, new Word.Claim(Long.MAX_VALUE, 100), 0);
        }
        bazaar.run(60_000);

        assertThat(Bazaar.holdersAmong(stands)).containsExactly(0);
    }
}
