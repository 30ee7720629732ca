package dev.tutti.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfferKeysTest {
    private static Map<String, String> offerIn(String text) throws Exception {
        return SettingsFile.read(SettingsFile.NAME, text.getBytes(UTF_8)).offer();
    }

    @Test
    void sizesAreReadInWholeMebibytesHoweverTheirUnitIsWritten() throws Exception {
        assertThat(offerIn("{capacity: {cpus: 1.5, memory: 0.5gib, disk: 10 GB}, price: {load: '2'}}"))
                .isEqualTo(Map.of(
                        "capacity.cpus", "1.5", "capacity.memory", "512", "capacity.disk", "9536", "price.load", "2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            capacity: {memory: 512}     | memory must be a size with its unit
            capacity: {disk: -1 GB}     | disk must be a size with its unit
            capacity: {cpus: two}       | cpus must be a number from 0 to 999999
            capacity: {cpus: "0,5"}     | such as 2 or 0.5
            price: {base: -1}           | base must be a number from 0 to 999999
            capacity: {cpu: 2}          | cpus
            capacity: {memory: [1 GB]}  | memory
            price: 50                   | price
            """)
    void whatCannotBeMeantIsRefusedWithItsPlace(String text, String message) {
        assertThatThrownBy(() -> offerIn(text)).hasMessageContainingAll("agent.yaml:1:", message);
    }
}
