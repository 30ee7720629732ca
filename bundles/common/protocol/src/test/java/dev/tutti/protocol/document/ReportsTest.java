package dev.tutti.protocol.document;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import java.io.IOException;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReportsTest {
    private static final Topic TOPIC = Topic.parse("tutti/b@dev/a@dev/report/all/1/app/0");

    private final ReportReader reader = new ReportReader();

    private ReportReader.Whole read(String incarnation, long sequence, Report report) throws IOException {
        return reader.read(new Letter(TOPIC, new Stamp(incarnation, sequence), report));
    }

    private static Report saying(String value) {
        return new Report(1, 0, 1, "key", Map.of("fact", new Report.Fact(1, value)));
    }

    @Test
    void aChangeSendsOnlyItsShard() {
        var writer = new ReportWriter(1, "key", 5000);
        IntStream.range(0, 5000).forEach(node -> writer.put("node" + node, new Report.Fact(1, "initial")));
        assertThat(writer.drain()).hasSize(10);

        writer.put("node7", new Report.Fact(1, "started"));
        writer.put("node8", new Report.Fact(1, "initial"));

        assertThat(writer.drain())
                .singleElement()
                .satisfies(shard -> assertThat(shard.facts()).containsKey("node7"));
    }

    @Test
    void aNodesValuesTravelInOneShard() {
        var writer = new ReportWriter(1, "key", 5000);
        assertThat(writer.drain()).hasSize(10);

        IntStream.range(0, 20).forEach(value -> writer.put("value boiler/" + value, new Report.Fact(1, "set")));

        assertThat(writer.drain())
                .singleElement()
                .satisfies(shard -> assertThat(shard.facts()).hasSize(20));
    }

    @Test
    void anOlderReportNeverReplacesANewer() throws IOException {
        assertThat(read("life", 5, saying("new"))).isNotNull();
        assertThat(read("life", 4, saying("old"))).isNull();
    }

    @Test
    void aNewIncarnationIsHeardAtOnceAndTheOldCannotBeReplayed() throws IOException {
        read("first", 900, saying("old"));

        assertThat(read("second", 1, saying("new")).facts()).containsValue(new Report.Fact(1, "new"));
        assertThat(read("first", 900, saying("old"))).isNull();
    }

    @Test
    void shardsOfDifferentRevisionsMakeNoWhole() throws IOException {
        assertThat(read("life", 1, new Report(1, 0, 2, "key", Map.of()))).isNull();
        assertThat(read("life", 2, new Report(1, 1, 2, "key", Map.of()))).isNotNull();
        assertThat(read("life", 4, new Report(2, 1, 2, "key", Map.of()))).isNull();
        assertThat(read("life", 3, new Report(2, 0, 2, "key", Map.of())).revision())
                .isEqualTo(2);
    }
}
