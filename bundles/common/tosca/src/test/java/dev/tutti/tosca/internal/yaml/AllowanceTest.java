package dev.tutti.tosca.internal.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** The limits on a whole model, with nearly all of each taken beforehand: files that large take seconds to parse. */
class AllowanceTest {
    private final Problems problems = new Problems();

    private void assertOnlyOneMoreFileFits(String refusal) {
        assertThat(Composer.compose(new Source("first", problems), "a: 1")).isPresent();
        assertThat(Composer.compose(new Source("second", problems), "a: 1")).isEmpty();
        assertThatThrownBy(problems::throwIfAny).hasMessageStartingWith("second:1:1: " + refusal);
    }

    @Test
    void theFilesOfAModelShare10MillionElements() {
        for (int taken = 0; taken < 10_000_000 - 3; taken++) {
            problems.allowance.takeElement();
        }
        assertOnlyOneMoreFileFits("the model has more than 10,000,000 keys and values");
    }

    @Test
    void theyShare128MiBOfText() {
        String mebibyte = " ".repeat(1 << 20);
        for (int taken = 0; taken < 127; taken++) {
            problems.allowance.takeText(mebibyte);
        }
        problems.allowance.takeText(mebibyte.substring(4));
        assertOnlyOneMoreFileFits("the model has more than 128 MiB of YAML");
    }
}
