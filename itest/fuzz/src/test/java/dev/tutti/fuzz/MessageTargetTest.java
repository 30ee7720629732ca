package dev.tutti.fuzz;

import static dev.tutti.fuzz.Scene.CAST;
import static dev.tutti.fuzz.Scene.SCRIPT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.client.deployment.Audience;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.document.Revision;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Directory;
import dev.tutti.protocol.trust.SignedDirectory;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What another organisation once could do to an agent with documents that it had signed. */
class MessageTargetTest {
    private static final Letter HEAD = Scene.first(Topic.Kind.HEAD, Cast.OWNER);
    private static final Letter REPORT = Scene.first(Topic.Kind.REPORT, Cast.FAR);

    private Scene scene;

    @BeforeEach
    void open() throws IOException {
        scene = new Scene();
    }

    @AfterEach
    void close() throws IOException {
        scene.close();
    }

    private void deploy() {
        scene.delegate();
        SCRIPT.forEach(scene::send);
    }

    private void sendHead(int number, Content subgraph, UnaryOperator<String> lineage) throws IOException {
        Head sound = HEAD.read(Head.class);
        scene.send(Cast.message(new Letter(
                HEAD.topic(),
                Stamp.NONE,
                new Head(
                        new Revision(number, "00000000"),
                        null,
                        subgraph,
                        sound.salt(),
                        lineage.apply(sound.lineage()),
                        sound.peers(),
                        "",
                        "",
                        sound.urgency()))));
    }

    private void sendReport(String instance, long sequence, Map<String, Report.Fact> facts) {
        Topic sound = REPORT.topic();
        var topic = new Topic(
                sound.to(), sound.toInstance(), new Instance(Cast.FAR.address(), instance), sound.kind(), sound.key());
        scene.send(Cast.message(new Letter(topic, new Stamp("life", sequence), new Report(1, 0, 1, "", facts))));
    }

    private String complaint() {
        return String.join("\n", scene.host.log);
    }

    private String journal() throws IOException {
        return Files.readString(scene.host.state.resolve("deployments/" + Scene.APP + "/journal"));
    }

    @Test
    void theSoundConversationRunsOnceItIsApproved() throws Exception {
        SCRIPT.forEach(scene::send);
        assertThat(scene.host.operations).isEmpty();
        scene.approve();
        assertThat(scene.host.operations).contains("web configure [far/1@other]");
        assertThat(complaint()).doesNotContain("dropped");
    }

    @Test
    void seededConversationsDoNoHarm() throws Exception {
        var random = new Random(1);
        for (int round = 0; round < 60; round++) {
            byte[] input = new byte[96];
            random.nextBytes(input);
            MessageTarget.fuzzerTestOneInput(input);
        }
    }

    @Test
    void aKeyThatNothingCanBeSealedToEndsNoAgent() throws IOException {
        var junk = Map.of("operators", new Directory.Epoch(9, "A".repeat(124)));
        scene.send(SignedDirectory.sign(
                        new Directory("other", Long.MAX_VALUE, junk, List.of(), 0, List.of(), ""), CAST.ownersIssuer)
                .messageFrom(Cast.OWNER.address()));
        scene.send(Cast.message(HEAD));
        assertThat(complaint()).contains("cannot seal to operators@other");
    }

    @Test
    void headsThatNobodyHasAskedForAreAnsweredAndNotWrittenDown() throws IOException {
        for (int number = 1; number < 20; number++) {
            sendHead(number, null, lineage -> lineage);
        }
        assertThat(scene.broker.published)
                .anyMatch(message -> message.topic().startsWith("tutti/operators@other/host@dev/report"));
        assertThat(scene.host.state.resolve("deployments")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"announcements\":{\"a#1\":[\"no name\"]}",
                "\"announcements\":null",
                "\"announcements\":{\"a#1\":[null]}"
            })
    void aLineageThatIsNoneIsDroppedThoughItsSubgraphIsApproved(String announcements) throws IOException {
        deploy();
        sendHead(
                9, HEAD.read(Head.class).subgraph(), lineage -> lineage.replace("\"announcements\":{}", announcements));
        assertThat(complaint()).contains("dropped a message", "/head/");
    }

    @Test
    void aValueThatIsNotJsonOrTooDeepOrTooLongIsDropped() throws IOException {
        deploy();
        for (String value : List.of("{", "[".repeat(99) + "]".repeat(99), "\"" + "x".repeat(1 << 20) + "\"")) {
            scene.host.log.clear();
            scene.pass(60_000);
            sendReport("2", 1, Map.of("value odd", new Report.Fact(1, value)));
            assertThat(complaint()).contains("dropped a message");
        }
        assertThat(journal()).doesNotContain("value odd");
    }

    @Test
    void aValueThatIsNotAPeersToGiveIsNotRememberedOnceItIsWithdrawn() throws IOException {
        deploy();
        sendReport("2", 1, Map.of("value odd", new Report.Fact(1, "1")));
        sendReport("2", 2, Map.of());
        assertThat(journal()).containsOnlyOnce("value odd");
    }

    @Test
    void reportsOfManySmallFactsCountAsWhatTheyTakeOfTheHeap() {
        deploy();
        Map<String, Report.Fact> facts = new HashMap<>();
        IntStream.range(0, 42_000).forEach(index -> facts.put(Integer.toString(index), new Report.Fact(1, "")));
        sendReport("2", 1, facts);
        // The room that an instance has taken is not given back on its word.
        sendReport("2", 2, Map.of());
        sendReport("3", 1, facts);
        assertThat(complaint()).doesNotContain("dropped");
        sendReport("4", 1, facts);
        assertThat(complaint()).contains("the reports of other take up all the memory");
    }

    @Test
    void halfACharacterNeverGetsIntoAJournalThatCouldNotBeReadWithIt() throws IOException {
        deploy();
        sendHead(
                9, HEAD.read(Head.class).subgraph(), lineage -> lineage.replace("\"birth\":\"", "\"birth\":\"\\ud800"));
        assertThat(complaint()).contains("is not text");
        byte[] wide = new String(REPORT.body(), UTF_8).getBytes(Charset.forName("UTF-32BE"));
        assertThatThrownBy(() -> new Letter(REPORT.topic(), Stamp.NONE, wide).read(Report.class))
                .isInstanceOf(IOException.class);
    }

    @Test
    void aRootCannotPileUpDirectoriesOfWhichNoneReplacesAnother() {
        assertThatThrownBy(() -> {
                    Directories all = Directories.NONE;
                    for (int number = 0; number < 40; number++) {
                        all = all.with(new SignedDirectory(
                                SignedDirectory.ROOT,
                                "",
                                new Directory("other", 1, Map.of(), List.of("issuer " + number), 0, List.of(), "")));
                    }
                })
                .hasMessageContaining("over the limit");
    }

    @Test
    void aDocumentOfTooManyValuesIsNotRead() {
        String many = new String(HEAD.body(), UTF_8).replace("\"peers\":[", "\"peers\":[" + "\"a\",".repeat(400_000));
        assertThatThrownBy(() -> new Letter(HEAD.topic(), Stamp.NONE, many.getBytes(UTF_8)).read(Head.class))
                .hasMessageContaining("Token count");
    }

    @Test
    void contentCannotUnfoldWithoutEnd() throws IOException {
        var store = new ChunkStore(Disk.REAL, scene.host.state.resolve("chunks"));
        String list = store.put(("0".repeat(64) + "\n").repeat(1_000).getBytes(UTF_8));
        assertThatThrownBy(() -> store.missing(new Content(Collections.nCopies(100_000, list), 1)))
                .hasMessageContaining("over the limit");
        assertThatThrownBy(() -> store.missing(new Content(List.of(store.put(new byte[9])), 1)))
                .isInstanceOf(IOException.class);
        assertThatThrownBy(() -> new Content(List.of(), Integer.MAX_VALUE)).hasMessageContaining("depth");
    }

    @Test
    void aGatewaysWordsCannotSteerAnOperatorsTerminal() throws Exception {
        deploy();
        var topic = new Topic(Cast.OWNER.address(), Instance.ALL, Cast.HOST, Topic.Kind.REPORT, Scene.APP + "/0");
        var facts = Map.of(Report.REFUSED, new Report.Fact(Long.MAX_VALUE, "no\u001b[2J"));
        scene.send(Cast.message(new Letter(topic, new Stamp("life", 1), new Report(1, 0, 1, "", facts))));
        scene.as(
                Cast.OWNER,
                owner -> assertThat(owner.deployment(Scene.APP)
                                .status(Audience.USUAL)
                                .instances())
                        .anyMatch(instance -> instance.note().equals("no[2J")));
    }

    @Test
    void aFaultInOneDeploymentSuspendsItAndThenItGoesOnFromItsJournal() {
        scene.host.faulty = true;
        deploy();
        assertThat(complaint()).contains(Scene.APP + " is suspended", "a planted fault");
        assertThat(scene.broker.published)
                .anyMatch(message -> new String(message.payload(), UTF_8).contains("tries again each minute"));
        scene.host.faulty = false;
        assertThat(scene.host.operations).isEmpty();
        scene.pass(60_000);
        assertThat(scene.host.operations).contains("web configure [far/1@other]");
    }
}
