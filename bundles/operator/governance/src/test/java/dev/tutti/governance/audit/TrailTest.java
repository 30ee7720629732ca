package dev.tutti.governance.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.enrolment.Authority;
import dev.tutti.identity.Address;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Chronicle;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real chains under real keys, on a broker that is a map. */
class TrailTest {
    private static final Instance GATEWAY = Instance.parse("a/1@org");
    private static final Address OPERATORS = Address.operatorsOf("org");
    private static final Query ALL = new Query(null, Query.EVER, Integer.MAX_VALUE);
    private static final int KEPT = 4;

    @TempDir
    Path folder;

    private final Map<String, Message> broker = new TreeMap<>();
    private Keyring reader;
    private Keyring writer;
    private Authority authority;
    private Fleet fleet;
    private Notary notary;
    private long time;
    private long heard;

    @BeforeEach
    void found() throws IOException {
        authority = Authority.create(folder.resolve("authority"), "org");
        fleet = new Fleet(
                List.of("mqtts://broker.example.org"),
                "",
                Map.of("org", authority.issuer().root()));
        reader = keyringOf(authority.enrol(new Instance(OPERATORS, "auditor")));
        writer = keyringOf(authority.enrol(GATEWAY));
        notary = new Notary(fleet, "org");
    }

    private Keyring keyringOf(Credentials credentials) throws IOException {
        var store = new Keyring.Store(Disk.REAL, folder.resolve("directories"), folder.resolve("grant"), line -> {});
        return new Keyring(credentials, fleet, Directories.NONE.with(authority.directory(Directories.NONE)), store);
    }

    private Chronicle store(String name) throws IOException {
        return new Chronicle(
                Disk.REAL,
                folder.resolve(name),
                GATEWAY,
                OPERATORS,
                KEPT,
                () -> Files.exists(folder.resolve(name)) ? "branch" : "life");
    }

    /** Each with the store opened anew, as after a restart. */
    private void write(String store, int segments) throws IOException {
        for (int i = 0; i < segments; i++) {
            Chronicle chronicle = store(store);
            chronicle.heardOf(heard);
            chronicle.append(
                    List.of(Event.of(Instant.ofEpochMilli(++time), "act", "subject " + time)),
                    0,
                    writer,
                    writer.keyOf(OPERATORS));
            chronicle.after(chronicle.last() - 1).forEach(message -> broker.put(message.topic(), message));
        }
    }

    private String topicOf(int segment) {
        return "tutti/operators@org/a@org/audit/all/1/life/" + segment % KEPT;
    }

    private Collector collect() throws IOException {
        var collector = new Collector(reader, notary, new Keep(folder.resolve("keep"), notary));
        for (Message message : broker.values()) {
            collector.take(message, "on the broker");
        }
        return collector;
    }

    private Findings read(Query query) throws IOException {
        return Findings.of(collect(), notary, Directories.NONE, query);
    }

    private List<String> flaws() throws IOException {
        return read(ALL).flaws().stream()
                .map(flaw -> flaw.kind() + " " + flaw.text())
                .toList();
    }

    @Test
    void whatACapHasDroppedIsNoFlawAndWhatWasReadIsKept() throws IOException {
        write("store", 2);
        read(ALL);
        write("store", 7);

        Findings found = read(ALL);

        assertThat(Disk.list(folder.resolve("store"))).hasSize(KEPT);
        assertThat(broker).hasSize(KEPT + 1);
        assertThat(found.flaws()).isEmpty();
        assertThat(found.entries()).extracting(Entry::segment).containsExactly(1L, 2L, 6L, 7L, 8L, 9L);
        assertThat(found.notes()).singleElement().asString().contains("segments 3 to 5", "cap");
    }

    @Test
    void aGapAndACutEndAreNamedAndMendedByTheWriter() throws IOException {
        write("store", 4);
        broker.keySet().removeAll(List.of(topicOf(2), topicOf(4)));

        assertThat(flaws()).containsExactly("gap segment 2 is missing", "cut segment 4 is missing from its end");

        store("store").after(0).forEach(message -> broker.put(message.topic(), message));
        assertThat(flaws()).isEmpty();
    }

    @Test
    void aSegmentThatIsChangedOrMovedOnTheBrokerIsNamed() throws IOException {
        write("store", 3);
        byte[] payload = broker.get(topicOf(1)).payload();
        payload[payload.length - 1]++;
        broker.put(topicOf(2), new Message(topicOf(2), broker.get(topicOf(3)).payload(), true));

        assertThat(flaws())
                .anyMatch(flaw -> flaw.startsWith("edit " + topicOf(1)))
                .anyMatch(flaw -> flaw.startsWith("edit " + topicOf(2)) && flaw.endsWith("signed for another topic"))
                .contains("gap segments 1 to 2 are missing");
    }

    @Test
    void aWriterThatRewritesItsPastShowsAsAForkUntilThatIsBeforeTheTimeAskedFor() throws IOException {
        write("store", 2);
        read(ALL);
        write("rewritten", 1);

        assertThat(flaws()).containsExactly("fork its writer has signed 2 different segments 1");
        assertThat(read(new Query(null, time, 10)).isSound()).isFalse();
        Findings later = read(new Query(null, time + 1, 10));
        assertThat(later.isSound()).isTrue();
        assertThat(later.notes()).singleElement().asString().contains("fork");
    }

    @Test
    void aRewrittenSegmentDoesNotFitTheNextEvenForANewReader() throws IOException {
        write("store", 2);
        write("rewritten", 1);

        assertThat(flaws()).containsExactly("fork segment 2 follows another segment 1 than the one that is here");
    }

    @Test
    void aDamagedStoreStopsNoWriterAndIsAFlawOnlyIfSomethingIsLost() throws IOException {
        write("store", 3);
        Files.writeString(folder.resolve("store/2"), "torn");
        Files.writeString(folder.resolve("store/3"), "{\"format\": 3, \"data\": {}}");
        write("store", 1);
        Message third = broker.remove(topicOf(3));
        assertThat(flaws()).contains("gap the segment that it goes on from is missing");

        broker.put(topicOf(3), third);
        assertThat(flaws()).isEmpty();
        assertThat(read(ALL).entries()).hasSize(4);
    }

    @Test
    void aStoreThatHasBeenSetBackOverwritesNothingAndIsNoFork() throws IOException {
        write("store", 4);
        Files.delete(folder.resolve("store/4"));
        Files.delete(folder.resolve("store/3"));
        heard = 4;
        write("store", 1);
        heard = 3;
        write("store", 1);

        Findings found = read(ALL);
        assertThat(found.flaws()).isEmpty();
        assertThat(found.entries())
                .extracting(entry -> entry.chain().name() + entry.segment())
                .containsExactly("life1", "life2", "life3", "life4", "branch3", "branch4");
        assertThat(found.notes()).singleElement().asString().contains("goes on from segment 2 of chain life");

        broker.keySet().removeIf(topic -> topic.contains("/life/"));
        Disk.REAL.delete(folder.resolve("keep"));
        assertThat(flaws()).containsExactly("gap the segment that it goes on from is missing");
        store("store").after(0).forEach(message -> broker.put(message.topic(), message));
        assertThat(flaws()).isEmpty();
    }

    private void tell(Keyring teller, Event event) throws IOException {
        Path store = Files.createTempDirectory(folder, "store");
        var chronicle = new Chronicle(Disk.REAL, store, teller.self(), OPERATORS, KEPT, () -> "life");
        chronicle.append(List.of(event), 0, teller, reader.keyOf(OPERATORS));
        chronicle.after(0).forEach(message -> broker.put(message.topic(), message));
    }

    @Test
    void eventsThatHadNoRoomAreNotedWhicheverDeploymentIsAskedFor() throws IOException {
        tell(writer, Event.of(Instant.EPOCH, Event.DROP, "7 events"));

        assertThat(read(new Query(DeploymentId.parse("app", "org"), Query.EVER, 10))
                        .notes())
                .singleElement()
                .asString()
                .contains("lacks 7 events");
    }

    @Test
    void aPartnerThatHasLeftTheFleetIsNoEdit() throws IOException {
        Fleet alone = fleet;
        Authority partner = Authority.create(folder.resolve("partner"), "other");
        fleet = new Fleet(
                alone.brokers(),
                "",
                Map.of(
                        "org",
                        authority.issuer().root(),
                        "other",
                        partner.issuer().root()));
        notary = new Notary(fleet, "org");
        var app = DeploymentId.parse("app", "org");
        tell(reader, Event.of(Instant.EPOCH, Event.SHARE, "other").in(app, 1));
        tell(
                keyringOf(partner.enrol(Instance.parse("b/1@other"))),
                Event.of(Instant.EPOCH, "run", "db").in(app, 1));
        assertThat(read(ALL).entries()).hasSize(2);

        notary = new Notary(alone, "org");
        assertThat(flaws()).isEmpty();
        assertThat(read(ALL).notes()).singleElement().asString().contains("other", "not in the fleet file");
    }

    @Test
    void aChainGoesOnFromACertificateThatHasEndedToTheNext() throws IOException {
        writer = keyringOf(authority.enrol(GATEWAY, Map.of(), Duration.ZERO));
        write("store", 1);
        writer = keyringOf(authority.enrol(GATEWAY));
        write("store", 1);

        assertThat(flaws()).isEmpty();
        assertThat(read(ALL).entries()).hasSize(2);
    }

    @Test
    void anExportNoticesAnyChangedCharacterAndAnyMissingLine() throws IOException {
        write("store", 2);
        read(ALL);
        write("store", KEPT);
        Path file = folder.resolve("export");
        Collector collector = collect();
        Exporter.write(collector, read(ALL), collector.envelopes(), Instant.EPOCH, file);
        List<String> lines = Files.readAllLines(file);
        assertThat(verify(file, lines).entries()).hasSize(2 + KEPT);
        assertThat(verify(file, lines.stream().map(line -> line + "\r").toList())
                        .flaws())
                .isEmpty();

        var random = new Random(1);
        for (int at = 0; at < lines.size(); at++) {
            List<String> fewer = new ArrayList<>(lines);
            String line = fewer.remove(at);
            assertThat(verify(file, fewer).flaws()).as("without line %d", at).isNotEmpty();
            int column = random.nextInt(line.length());
            fewer.add(at, line.substring(0, column) + (char) (line.charAt(column) ^ 1) + line.substring(column + 1));
            assertThat(verify(file, fewer).flaws())
                    .as("with %d:%d changed", at, column)
                    .isNotEmpty();
        }
    }

    private Findings verify(Path file, List<String> lines) throws IOException {
        return Export.verify(Files.write(file, lines), fleet, organisation -> ALL);
    }
}
