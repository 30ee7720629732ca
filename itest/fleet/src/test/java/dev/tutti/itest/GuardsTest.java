package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.broker.Broker;
import dev.tutti.client.Home;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Issuer;
import dev.tutti.identity.Address;
import dev.tutti.identity.Certified;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.Topic.Kind;
import dev.tutti.protocol.document.Clearance;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Pass;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Report;
import dev.tutti.protocol.document.Request;
import dev.tutti.protocol.document.Revision;
import dev.tutti.protocol.document.Share;
import dev.tutti.protocol.document.Verdict;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Directory;
import dev.tutti.protocol.trust.Grant;
import dev.tutti.protocol.trust.SignedDirectory;
import dev.tutti.storage.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the agents' own checks are worth, on a Mosquitto that lets every member read and write every topic. Agent a is
 * the target; a sibling, another organisation's admin and a viewer try their credentials on it. Each test goes on from
 * where the last has left the deployment.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GuardsTest {
    private static final Address A = Address.parse("a@dev");
    private static final String PROPERTY = "private-property-marker";
    private static final String ATTRIBUTE = "private-attribute-marker";
    private static final String SHARED = "shared-marker";

    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
    private LocalFleet fleet;
    private App app;
    private DeploymentId id;
    private Process broker;
    private Path store;
    private Path folderOfA;
    private Path authorsHome;
    private Holder a;
    private Holder sibling;
    private Holder peer;
    private Holder foreignAdmin;
    private Holder viewer;
    private Holder admin;
    private Holder author;
    private Holder authorAgain;
    private long sequence = 1L << 50;

    @BeforeAll
    void deployWithTheRulesOff(@TempDir Path folder) throws Exception {
        fleet = new LocalFleet("a,b,c@other", "mosquitto");
        toClose.push(fleet);
        folderOfA = fleet.folderOf("a");
        Path folderOfC = Path.of(
                fleet.dev("ps", "--json").json().where("name", "c@other").text("dir"));
        Files.writeString(folderOfC.resolve("agent.yaml"), "organisations: {dev: {delegate: true}}");
        authorsHome = folder.resolve("author");
        viewer = person(folder.resolve("viewer"), "viewer", "view");
        author = person(authorsHome, "author", "deploy,approve");
        authorAgain = person(folder.resolve("laptop"), "author", "approve");
        a = holder(folderOfA);
        sibling = holder(fleet.folderOf("b"));
        peer = holder(folderOfC);
        admin = holder(new Home(fleet.home()).folderOf("dev"));
        foreignAdmin = holder(new Home(fleet.home()).folderOf("other"));
        switchRulesOff();

        app = new App(fleet, folder);
        id = new DeploymentId(app.id, "dev");
        app.file(
                "token.sh",
                "echo token=$(echo " + new StringBuilder(ATTRIBUTE).reverse() + " | rev) > \"$TUTTI_OUTPUTS\"");
        app.node("api", "b", "properties: {setting: {get_property: [db, setting]}}", "requirements: [peer: db]")
                .node("far", "c@other")
                .client("web", "a", "far")
                .with(
                        "policies: [share: {type: tutti.policies.Visibility, targets: [far], properties: {values: [address], to: [dev]}}]");
        deploy(1).ok();
    }

    private Command.Result deploy(int version, Object... options) {
        Path model = app.node(
                        "db",
                        "a",
                        "properties: {setting: " + SHARED + ", image: " + PROPERTY + "}",
                        "interfaces: {Standard: {create: {implementation: token.sh, outputs: {token: [SELF, token]}}}}")
                .node("part", "a", "properties: {setting: s" + version + "}")
                .save();
        return Command.tutti(
                        authorsHome,
                        Stream.concat(Stream.of("deploy", model, "--name", app.id), Stream.of(options))
                                .toArray())
                .result();
    }

    private Holder person(Path home, String name, String roles) throws Exception {
        Path file = home.resolveSibling(home.getFileName() + ".json");
        fleet.tutti("org", "add", name, "--role", roles, "--out", file).ok();
        Command.tutti(home, "org", "join", file).result().ok();
        return holder(new Home(home).folderOf("dev"));
    }

    private Holder holder(Path folder) throws Exception {
        var holder = new Holder(fleet, folder);
        toClose.push(holder);
        return holder;
    }

    private void switchRulesOff() throws Exception {
        var trespass = new Message("tutti/c@other/a@dev/unheard", new byte[1], false);
        sibling.connect();
        assertThatThrownBy(() -> sibling.publish(trespass)).hasMessageContaining("refused to publish");

        store = fleet.folderOf("broker");
        fleet.dev("stop", "broker");
        List<String> command = Broker.MOSQUITTO.command(store, "", Path.of("tutti"));
        Path configuration = Path.of(command.get(command.size() - 1));
        Files.writeString(configuration, Files.readString(configuration).replaceAll("(?m)^acl_file .*", ""));
        broker = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(store.resolve("open.log").toFile())
                .start();
        toClose.push(() -> broker.destroyForcibly().waitFor());
        for (Holder holder : List.of(sibling, foreignAdmin, viewer)) {
            Await.until(holder::connect);
        }
        sibling.listenToAll();
        sibling.publish(trespass);
    }

    @AfterAll
    void down() throws Exception {
        for (AutoCloseable each : toClose) {
            each.close();
        }
    }

    @Test
    @Order(1)
    void whoeverHearsEverythingReadsOnlyWhatIsForThem() throws Exception {
        // Nor do heads that it plants mislead operators: this wait would be refused, and b would get no later revision.
        for (String revision : List.of("500", "2000000")) {
            sibling.publish(new Message(
                    "tutti/b@dev/operators@dev/head/all/1/" + id + "/" + revision + "-00000000", new byte[] {1}, true));
        }
        app.run("wait").ok();

        Await.until(() -> assertThat(textOf(a.open(sibling.heard))).contains(PROPERTY));
        assertThat(FleetTest.everythingIn(folderOfA)).contains(PROPERTY, ATTRIBUTE);
        assertThat(textOf(sibling.open(sibling.heard))).contains(SHARED);
        assertThat(FleetTest.everythingIn(fleet.folderOf("b"))).contains(SHARED);

        for (Holder other : List.of(sibling, peer, foreignAdmin)) {
            List<Letter> opened = other.open(sibling.heard);
            Address own = other.self().address();
            assertThat(opened)
                    .allMatch(letter -> letter.topic().to().equals(own)
                            || (own.isOperators() && letter.topic().to().equals(own.admins())));
            assertThat(textOf(opened)).isNotEmpty().doesNotContain(PROPERTY, ATTRIBUTE, "token.sh");
            for (Message message : toA(Kind.CHUNK)) {
                assertThatThrownBy(() -> other.envelopes.open(message)).hasMessage("it is sealed to another key");
            }
        }
        assertThat(textOf(peer.open(sibling.heard))).doesNotContain(SHARED);
        for (Tree member : fleet.dev("ps", "--json").json().items()) {
            if (!member.text("name").equals("a@dev")) {
                assertThat(FleetTest.everythingIn(Path.of(member.text("dir")))).doesNotContain(PROPERTY, ATTRIBUTE);
            }
        }
        Await.until(() -> assertThat(FleetTest.everythingIn(store))
                .contains(toA(Kind.CHUNK).get(0).topic())
                .doesNotContain(PROPERTY, ATTRIBUTE, SHARED));
    }

    @Test
    @Order(2)
    void aReportCountsOnlyFromItsOwnerAndNeverGoesBack() throws Exception {
        Message genuine = last(toA(Kind.REPORT).stream()
                .filter(message -> message.topic().contains("/c@other/"))
                .toList());
        Letter letter = a.envelopes.open(genuine);
        Report report = Json.read(
                Report.class,
                new String(letter.body(), UTF_8).replace("far:1", "forged").getBytes(UTF_8));
        var newer = new Stamp(letter.stamp().incarnation(), letter.stamp().sequence() + 1000);

        app.forgetEvents();
        long before = dropped();
        for (Holder forger : List.of(sibling, foreignAdmin, viewer)) {
            forger.publish(forger.sign(letter.topic(), newer, report));
        }
        // Under its own name a sibling is heard, but not believed about another's values.
        sibling.publish(sibling.sign(from(sibling, letter.topic()), newer, report));
        assertThat(dropped()).isEqualTo(before + 3);
        assertThat(app.events()).isEmpty();

        sibling.publish(peer.sign(letter.topic(), newer, report));
        app.awaitOperation("web start");
        assertThat(app.events()).contains("web configure forged");
        app.forgetEvents();
        sibling.publish(genuine);
        assertThat(dropped()).isEqualTo(before + 3);
        assertThat(app.events()).isEmpty();
    }

    @Test
    @Order(3)
    void headsVerdictsPassesAndRequestsTakeTheRightPeopleAndFourEyesTakeTwo() throws Exception {
        Files.writeString(folderOfA.resolve("agent.yaml"), "four_eyes: true");
        sibling.publish(passFor(admin, author, 3600));
        deploy(2, "--no-wait").ok();
        Await.until(() -> assertThat(app.state()).isEqualTo("awaiting-approval"));
        Letter headLetter = a.envelopes.open(last(toA(Kind.HEAD)));
        Head head = headLetter.read(Head.class);
        var approval = new Verdict(Verdict.Decision.APPROVE, head, ++sequence, "", List.of());
        Topic verdicts = topic(admin, Instance.ALL, Kind.VERDICT, Verdict.Decision.APPROVE.key(id));

        long expected = dropped();
        expected += forge(headLetter.topic(), removalAfter(head), sibling, foreignAdmin, viewer);
        expected += forge(verdicts, approval, viewer);
        var release = new Clearance(head.revision().rank(), 9, Clearance.State.COMPLETE, Share.NOBODY);
        expected += forge(topic(admin, Instance.ALL, Kind.CLEARANCE, release.key(id)), release, foreignAdmin, viewer);
        expected += forge(topic(admin, Instance.ALL, Kind.PASS, "author@dev"), pass(3600), viewer);
        expected += forge(topic(admin, "1", Kind.REQUEST, "forged"), invocation(author), sibling);
        // Genuine heads, put where they were not meant to go.
        Message forB = last(sibling.heard.stream()
                .filter(message ->
                        message.topic().startsWith("tutti/b@dev/operators@dev/head") && message.payload().length > 0)
                .toList());
        sibling.publish(new Message(forB.topic().replace("b@dev", "a@dev"), forB.payload(), false));
        sibling.publish(new Message(
                headLetter.topic().toString().replace(app.id, "another"),
                last(toA(Kind.HEAD)).payload(),
                false));
        // The author's second credential is sound, and counts for nothing.
        sibling.publish(authorAgain.sign(from(authorAgain, verdicts), Stamp.NONE, approval));
        sibling.publish(passFor(author, authorAgain, 3600));
        assertThat(invoke(viewer).note()).contains("do not allow");
        assertThat(invoke(foreignAdmin).note()).contains("do not allow");
        assertThat(invoke(author).note()).contains("a second person");
        assertThat(dropped()).isEqualTo(expected + 2);
        assertThat(app.state()).isEqualTo("awaiting-approval");
        assertThat(app.events()).isEmpty();

        sibling.publish(admin.sign(verdicts, Stamp.NONE, approval));
        app.run("wait").ok();
        assertThat(app.events()).contains("part configure s2");
        app.forgetEvents();
        sibling.publish(passFor(author, admin, 3600));
        assertThat(invoke(author).result()).isEqualTo(Reply.Result.DONE);
        assertThat(app.events()).containsExactly("part configure s2");
        sibling.publish(passFor(author, admin, -1));
        assertThat(invoke(author).note()).contains("a second person");
    }

    @Test
    @Order(4)
    void allThatWasEverSaidChangesNothingWhenItIsSaidAgainAfterARestart() throws Exception {
        List<Message> past = new ArrayList<>(Stream.of(Kind.HEAD, Kind.VERDICT, Kind.PASS, Kind.REPORT, Kind.REQUEST)
                .flatMap(kind -> toA(kind).stream())
                .toList());
        List<Message> heads = toA(Kind.HEAD);
        Message withdrawal = last(toA(Kind.PASS));
        past.remove(withdrawal);
        fleet.dev("stop", "a");
        app.forgetEvents();
        // The broker is left with the first head alone.
        for (Message head : heads) {
            sibling.publish(Message.clearing(head.topic()));
        }
        sibling.publish(new Message(heads.get(0).topic(), heads.get(0).payload(), true));
        int presences = fromA(Kind.PRESENCE).size();
        fleet.dev("start", "a");
        Await.until(() -> assertThat(fromA(Kind.PRESENCE)).hasSizeGreaterThan(presences));
        Await.until(() -> assertThat(invoke(viewer).note()).contains("do not allow"));
        for (Message message : past) {
            sibling.publish(new Message(message.topic(), message.payload(), false));
        }
        assertThat(invoke(author).note()).contains("a second person");
        assertThat(app.state()).isEqualTo("deployed");
        assertThat(app.events()).isEmpty();
    }

    @Test
    @Order(5)
    void grantsAndDirectoriesTakeAnAdminOfTheirOrganisationAndNeverGoBack() throws Exception {
        Path granted = folderOfA.resolve("state/grant.json");
        Path learned = folderOfA.resolve("state/directories.json");
        Topic grants = topic(admin, "1", Kind.GRANT, "test");
        var home = new Home(fleet.home());
        Issuer issuer = Authority.issuerIn(home.authorityOf("dev"));
        SignedDirectory old = home.directories()
                .of("dev", Keys.idOf(issuer.signing().keys().publicKey()))
                .get(0);
        String nobody = "0".repeat(20);
        var revoking = new Directory(
                "dev",
                old.directory().serial() + 1,
                old.directory().addresses(),
                List.of(nobody),
                0,
                List.of(),
                old.directory().crl());

        long expected = dropped() + forge(grants, grant(2), viewer);
        for (Certified key : List.of(
                sibling.credentials.signing(),
                viewer.credentials.signing(),
                Authority.issuerIn(home.authorityOf("other")).signing())) {
            sibling.publish(new Message(
                    old.messageFrom(A).topic(),
                    SignedDirectory.sign(revoking, key).messageFrom(A).payload(),
                    false));
        }
        assertThat(dropped()).isEqualTo(expected + 3);
        assertThat(granted).doesNotExist();
        assertThat(FleetTest.everythingIn(folderOfA.resolve("state"))).doesNotContain('"' + nobody + '"');

        Message genuine = admin.sign(grants, Stamp.NONE, grant(2));
        sibling.publish(genuine);
        sibling.publish(SignedDirectory.sign(revoking, issuer.signing()).messageFrom(A));
        sibling.publish(admin.sign(grants, Stamp.NONE, grant(1)));
        sibling.publish(old.messageFrom(A));
        invoke(viewer);
        assertThat(granted).content().contains(Base64.getEncoder().encodeToString(genuine.payload()));
        assertThat(learned).content().contains('"' + nobody + '"');
    }

    @Test
    @Order(6)
    void malformedAndOversizedMessagesAreCountedAndHardlyLoggedAndTheAgentCarriesOn() throws Exception {
        Letter sound = a.open(toA(Kind.HEAD)).get(0);
        String topic = sound.topic().toString();
        long before = dropped();
        Path log = folderOfA.resolve("output.log");
        int logged = Files.readAllLines(log).size();
        var random = new Random(1);
        for (int count = 0; count < 200; count++) {
            byte[] noise = new byte[1 + random.nextInt(2000)];
            random.nextBytes(noise);
            sibling.publish(new Message(count % 2 == 0 ? topic : "tutti/directory/noise", noise, false));
        }
        for (int size : List.of(Message.MAX_BYTES, Message.MAX_BYTES + 1)) {
            sibling.publish(new Message(topic, new byte[size], false));
        }
        sibling.publish(author.sign(sound.topic(), Stamp.NONE, pass(0)));
        assertThat(dropped()).isEqualTo(before + 203);
        assertThat(Files.readAllLines(log).stream().skip(logged))
                .hasSizeLessThan(3)
                .allMatch(line -> line.contains("dropped a message"));
        assertThat(log).content().contains("dropped a message on tutti/a@dev/");

        // The head that others have forged in vain does its work once the right people sign it.
        Head removal = removalAfter(sound.read(Head.class));
        sibling.publish(author.sign(sound.topic(), Stamp.NONE, removal));
        sibling.publish(admin.sign(
                topic(admin, Instance.ALL, Kind.VERDICT, Verdict.Decision.APPROVE.key(id)),
                Stamp.NONE,
                new Verdict(Verdict.Decision.APPROVE, removal, ++sequence, "", List.of())));
        app.awaitOperation("part delete");
    }

    /** Each of the three signs it in the name that the topic gives, and some in their own. Returns how many that makes. */
    private int forge(Topic topic, Record document, Holder... inOwnName) throws Exception {
        for (Holder forger : List.of(sibling, foreignAdmin, viewer)) {
            forger.publish(forger.sign(topic, Stamp.NONE, document));
        }
        for (Holder forger : inOwnName) {
            forger.publish(forger.sign(from(forger, topic), Stamp.NONE, document));
        }
        return 3 + inOwnName.length;
    }

    private static Head removalAfter(Head head) {
        return new Head(
                new Revision(99, "00000000"),
                head.revision(),
                null,
                head.salt(),
                head.lineage(),
                head.peers(),
                "",
                "",
                new Head.Urgency(true, true, head.peers()));
    }

    private Grant grant(long serial) {
        return new Grant(
                serial,
                a.credentials.signing().chain(),
                a.credentials.lobby(),
                a.credentials.shared(),
                Map.of(),
                Map.of());
    }

    private Pass pass(long seconds) {
        return new Pass(++sequence, Instant.now().getEpochSecond() + seconds);
    }

    private Message passFor(Holder asker, Holder approver, long seconds) {
        return approver.sign(
                topic(
                        approver,
                        Instance.ALL,
                        Kind.PASS,
                        asker.envelopes.identity().who()),
                Stamp.NONE,
                pass(seconds));
    }

    private Request invocation(Holder asker) {
        String life = last(admin.open(fromA(Kind.PRESENCE))).stamp().incarnation();
        long now = Instant.now().getEpochSecond();
        return new Request(
                Request.INVOKE,
                life,
                now,
                now + 600,
                asker.credentials.own().publicKey(),
                Map.of("deployment", id.toString(), "node", "part", "operation", "Standard.configure"));
    }

    private Reply invoke(Holder asker) throws Exception {
        String key = "request" + ++sequence;
        sibling.publish(asker.sign(topic(asker, "1", Kind.REQUEST, key), Stamp.NONE, invocation(asker)));
        Supplier<List<Message>> replies = () -> fromA(Kind.REPLY).stream()
                .filter(message -> message.topic().endsWith(key))
                .toList();
        Await.until(() -> assertThat(replies.get()).isNotEmpty());
        return asker.envelopes.open(replies.get().get(0)).read(Reply.class);
    }

    /** The agent answers this after all that was published before it. */
    private long dropped() {
        return Long.parseLong(fleet.tutti("shell", "a", "-c", "status")
                .ok()
                .out()
                .replaceAll("(?s).*dropped messages\\D+(\\d+).*", "$1"));
    }

    private static Topic topic(Holder from, String instance, Kind kind, String key) {
        return new Topic(A, instance, from.self(), kind, key);
    }

    private static Topic from(Holder sender, Topic topic) {
        return topic(sender, topic.toInstance(), topic.kind(), topic.key());
    }

    private List<Message> toA(Kind kind) {
        return heard("tutti/a@dev/[^/]+/" + kind + "/.*");
    }

    private List<Message> fromA(Kind kind) {
        return heard("tutti/[^/]+/a@dev/" + kind + "/.*");
    }

    private List<Message> heard(String topics) {
        return sibling.heard.stream()
                .filter(message ->
                        message.payload().length > 100 && message.topic().matches(topics))
                .toList();
    }

    private static String textOf(List<Letter> letters) {
        return letters.stream().map(letter -> new String(letter.body(), UTF_8)).collect(joining());
    }

    private static <T> T last(List<T> all) {
        return all.get(all.size() - 1);
    }
}
