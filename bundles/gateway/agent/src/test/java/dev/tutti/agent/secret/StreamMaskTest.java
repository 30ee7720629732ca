package dev.tutti.agent.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StreamMaskTest {
    @Test
    void whatIsSettledOfAStreamIsMaskedAsItWillBeWhateverFollows() {
        var random = new Random(1);
        for (int round = 0; round < 2_000; round++) {
            var mask = new Mask();
            mask.learn(List.of(word(random, 4), word(random, 7)));
            byte[] whole = word(random, 40).getBytes(UTF_8);
            byte[] soFar = Arrays.copyOf(whole, random.nextInt(whole.length));
            int settled = mask.settledIn(soFar);
            assertThat(settled).isGreaterThan(soFar.length - mask.reach());
            assertThat(Arrays.copyOf(mask.over(soFar), settled)).isEqualTo(Arrays.copyOf(mask.over(whole), settled));
        }
    }

    private static String word(Random random, int length) {
        return random.ints(length, 0, 2).mapToObj(Integer::toString).collect(joining());
    }
}
