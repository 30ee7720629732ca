package dev.tutti.planner.unit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WindowTest {
    /** In 2027, Berlin skips 02:00 to 03:00 on 28 March, and repeats it on 31 October. 4 January is a Monday. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            02:00-04:00                      | 2027-01-04T00:59:59Z | 2027-01-04T01:00:00Z
            02:00-04:00                      | 2027-01-04T02:59:59Z | 2027-01-04T02:59:59Z
            02:00-04:00                      | 2027-01-04T03:00:00Z | 2027-01-05T01:00:00Z
            02:00-04:00                      | 2027-07-01T12:00:00Z | 2027-07-02T00:00:00Z
            Fri 22:00-02:00                  | 2027-01-09T00:30:00Z | 2027-01-09T00:30:00Z
            Fri 22:00-02:00                  | 2027-01-08T00:30:00Z | 2027-01-08T21:00:00Z
            Sat-Mon 0:00-24:00               | 2027-01-04T22:59:00Z | 2027-01-04T22:59:00Z
            tuesday, Thu 9:00-9:30; 23:00-1:00 | 2027-01-05T01:00:00Z | 2027-01-05T08:00:00Z
            02:00-04:00                      | 2027-03-28T00:30:00Z | 2027-03-28T01:00:00Z
            Sun 02:00-03:00                  | 2027-03-27T12:00:00Z | 2027-04-04T00:00:00Z
            02:00-03:00                      | 2027-10-31T01:30:00Z | 2027-10-31T01:30:00Z
            """)
    void itOpensByTheClockOnTheWall(String text, Instant now, Instant opening) {
        assertThat(new Window(text, Window.periodsIn(text), null).opening(now, ZoneId.of("Europe/Berlin")))
                .isEqualTo(opening);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "2-4", "02:00-02:00", "24:00-01:00", "01:00-25:00", "01:60-02:00", "Mo 01:00-02:00", "Mon-"})
    void whatIsNoWindowIsRefused(String text) {
        assertThatThrownBy(() -> Window.periodsIn(text)).hasMessageContaining("; write ");
    }
}
