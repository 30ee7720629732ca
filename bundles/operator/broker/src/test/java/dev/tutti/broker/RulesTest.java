package dev.tutti.broker;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
    @ParameterizedTest
    @CsvSource({
        "a/#, a, true", "a/#, a/b/c, true", "a/#, ab, false", "a/+, a, false", "a/+, a/b, true", "a/+, a/b/c, false",
        "a/+/#, a/b, true", "a/+/c/#, a/+/c/+, true", "a/+/#, a/#, false", "a/b/#, a/+/c, false", "a/b, a/bc, false",
                "a/bc, a/b, false"
    })
    void aFilterCoversOnlyWholeLevelsAndNarrowerFilters(String filter, String narrower, boolean covered) {
        assertThat(Rules.covers(filter, narrower)).isEqualTo(covered);
    }
}
