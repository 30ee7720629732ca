package dev.tutti.protocol.document;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.protocol.content.Parcel;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobOrderTest {
    @Test
    void itGetsOnlyThePathsThatItNamesAndWhatIsInThem() {
        var task = new JobOrder.Task(List.of("true"), Map.of(), Map.of(), Parcel.EMPTY, List.of("out", "log/a"), 1);
        assertThat(Stream.of("out", "out/x/y", "outside", "log/a", "log/b", "Makefile")
                        .filter(task::gets))
                .containsExactly("out", "out/x/y", "log/a");
    }
}
