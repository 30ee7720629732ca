package dev.tutti.twins.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class TwinTest {
    private static final Definition TARGET =
            new Definition("target", Fields.of(Map.of("type", "float", "writable", true, "above", 0L, "max", 30L)));

    @Test
    void anOverrideComesBeforeTheGatewayWhichComesBeforeTheModelUntilThatChanges() throws Refusal {
        Channel channel = next(new Channel(TARGET, 20.0, null, new History(() -> 1)), 20.0, 5.0);
        channel.set(25.0, 0);
        assertThat(channel.wanted()).isEqualTo(5.0);

        channel = next(channel, 20.0, null);
        assertThat(channel.wanted()).isEqualTo(25.0);
        assertThat(next(next(channel, 21.0, null), 20.0, null).wanted()).isEqualTo(20.0);
    }

    @Test
    void anyNumberInRangeComesBackFromTheBusAsItWent() throws Refusal {
        var random = new Random(1);
        for (int i = 0; i < 1000; i++) {
            double value = (1 - random.nextDouble()) * Math.pow(10, 1 - random.nextInt(12));
            assertThat(TARGET.parse(Definition.text(value))).isEqualTo(value);
        }
        for (String unfit : List.of("0", "30.01", "1e999", "0x1p3", "5d", " 5", "", "Infinity")) {
            assertThatThrownBy(() -> TARGET.parse(unfit), unfit).hasMessageStartingWith("target must be");
        }
    }

    @Test
    void aHistoryIsBoundedAndNeverGoesBackInTime() {
        var history = new History(() -> 1);
        for (int second = 0; second < 1000; second++) {
            history.add(second * 1000L, -second);
        }
        assertThat(history.points())
                .hasSize(History.MOST_POINTS)
                .startsWith(List.of(404_000L, -404f))
                .endsWith(List.of(999_000L, -999f));

        history.add(1000, 7);
        assertThat(history.points()).containsExactly(List.of(1000L, 7f));
    }

    @Test
    void manyValuesShareTheRoomForHistories() {
        var values = new AtomicInteger(1);
        var history = new History(values::get);
        for (int second = 0; second < 1000; second++) {
            history.add(second * 1000L, second);
        }
        values.set(100_000);
        history.add(1_000_000, 1000);
        assertThat(history.points()).hasSize(10).endsWith(List.of(1_000_000L, 1000f));
    }

    /** Under the next revision, after a restart. */
    private static Channel next(Channel former, Double modelled, Double override) throws Refusal {
        var channel = new Channel(TARGET, modelled, override, new History(() -> 1));
        channel.restore(Fields.parse(former.describe().json().getBytes(UTF_8)), 0);
        return channel;
    }
}
