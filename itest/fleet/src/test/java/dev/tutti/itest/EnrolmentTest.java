package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.bootstrap.Answer;
import dev.tutti.protocol.bootstrap.Application;
import dev.tutti.protocol.bootstrap.Bootstrap;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Gateways that start from one image. */
@Tag("fleet")
class EnrolmentTest {
    private static LocalFleet fleet;

    @TempDir
    Path folder;

    @BeforeAll
    static void up() {
        fleet = new LocalFleet("a");
    }

    @AfterAll
    static void down() {
        fleet.close();
    }

    private Path image(String agent, int uses, String valid) {
        Path image = folder.resolve(agent + " image");
        fleet.tutti("agent", "bootstrap", agent, "--uses", uses, "--valid", valid, "--out", image)
                .ok();
        return image;
    }

    private static Map<String, String> obstacles() {
        return fleet.tutti("agent", "accept", "--json").ok().json().column("fingerprint", "obstacle");
    }

    @Test
    void gatewaysOfOneImageEnrolThroughOutagesAndPowerCutsForOneUseEach() throws IOException, InterruptedException {
        Path image = image("store", 2, "1h");
        boolean root = System.getProperty("user.name").equals("root");
        Files.writeString(
                image.resolve("agent.yaml"),
                "labels: {tier: shop, site: none}\n" + (root ? "organisations: {dev: {user: nobody}}" : ""));
        fleet.tutti("secret", "set", "pin", "--to", "store", "--file", Files.writeString(folder.resolve("pin"), "4711"))
                .ok();
        try (var named = new Flashed(folder.resolve("named"), image);
                var nameless = new Flashed(folder.resolve("nameless"), image)) {
            Files.writeString(
                    named.boot.resolve("agent.yaml.txt"), "name: 0142\r\nlabels:\r\n  site: Köln\r\n", UTF_16);
            String fingerprint = named.start().fingerprint();
            Await.until(() -> assertThat(fleet.tutti("agent", "accept").ok().out())
                    .containsPattern(fingerprint + " +store@dev +0142 +site=Köln tier=shop +hostname="));
            named.cutPower();
            fleet.tutti("agent", "accept", "store/0142").ok();

            // The answer is lost with the broker's store.
            fleet.dev("stop", "broker");
            nameless.start();
            assertThat(named.start().fingerprint()).isEqualTo(fingerprint);
            nameless.awaitLog("keeps trying");
            fleet.wipeBroker();
            Command follow = fleet.begin("agent", "accept", "--follow");
            try {
                named.awaitLog("enrolled as store/0142@dev", "Z connected");
                nameless.awaitLog("enrolled as store/143@dev", "Z connected");
                assertThat(fleet.tutti("org", "list").ok().out())
                        .containsPattern("bootstrap.\\w+/store@dev .* 2 +2\\n");
                try (var third = new ImageHolder(image)) {
                    String late = third.apply("").fingerprint();
                    Await.until(() ->
                            assertThat(follow.errSoFar()).containsPattern(late + " is not accepted: .* no uses left"));
                }
            } finally {
                follow.process().destroy();
            }
            assertThat(follow.result().out())
                    .contains("store/143@dev is enrolled")
                    .doesNotContain("0142");
            assertThat(nameless.log().lines()).hasSizeLessThan(7);

            var app = new App(fleet, folder)
                    .file("look.sh", "echo \"$TUTTI_INSTANCE sees [$(ls '" + named.boot + "')]\" >> STAGE/events")
                    .node("look", "store", "type: tosca.nodes.Root", "interfaces: {Standard: {create: look.sh}}");
            app.deploy("--require-all").ok();
            assertThat(app.events())
                    .hasSize(2)
                    .anyMatch(event -> event.matches(".*0142.* sees \\[" + (root ? "" : "agent.yaml.txt") + "]"));
            assertThat(fleet.tutti("agents", "(&(site=Köln)(tier=shop))").ok().out())
                    .contains("0142")
                    .doesNotContain("143");
            assertThat(Keyring.ofAgent(nameless.home, line -> {})
                            .secrets()
                            .get("pin")
                            .value())
                    .isEqualTo("4711");
            Credentials made = Credentials.readFrom(named.home);
            assertThat(FleetTest.everythingIn(fleet.home()))
                    .contains(made.own().publicKey())
                    .doesNotContain(
                            made.own().privateKey(), made.signing().keys().privateKey());
        }
    }

    @Test
    @Tag("slow")
    void anotherHolderOfTheImageGetsNoNameAnswerOrHearing() throws IOException, InterruptedException {
        Application tardy;
        try (var holder = new ImageHolder(image("brief", 1, "10s"))) {
            tardy = holder.apply("");
        }
        Path image = image("till", 9, "1h");
        try (var gateway = new Flashed(folder.resolve("gateway"), image);
                var unwanted = new Flashed(folder.resolve("unwanted"), image);
                var holder = new ImageHolder(image)) {
            Files.writeString(gateway.boot.resolve("agent.yaml"), "name: front");
            unwanted.start();
            String fingerprint = gateway.start().fingerprint();
            Instance bootstrap = holder.keyring.self();
            String topic = Bootstrap.applicationTopic(bootstrap, fingerprint.replace("-", ""))
                    .toString();
            holder.subscribe(topic);
            Await.until(() -> assertThat(holder.heard).isNotEmpty());
            holder.heard.clear();
            holder.publish(Message.clearing(topic));
            Await.until(() -> assertThat(holder.heard).anyMatch(putBack -> putBack.payload().length > 0));

            // Even one who knew the gateway's public key could not answer it.
            String sealing = Json.read(OwnKeys.class, gateway.home.resolve("state/applicant.json"))
                    .sealing()
                    .publicKey();
            var answer = new Topic(
                    bootstrap.address(),
                    fingerprint.replace("-", ""),
                    Instance.parse("operators/1@dev"),
                    Topic.Kind.ANSWER,
                    "answer");
            holder.send(answer, Answer.DECLINED, sealing);
            Keys keys = Keys.generate();
            String unsigned =
                    holder.apply("", Keys.generate().publicKey(), sealing, keys).fingerprint();
            String unsealable =
                    holder.apply("", keys.publicKey(), "no key", keys).fingerprint();
            String stranger = unwanted.fingerprint();
            Await.until(() -> assertThat(obstacles())
                    .containsKeys(fingerprint, stranger)
                    .doesNotContainKeys(unsigned, unsealable));
            fleet.tutti("agent", "decline", stranger).ok();
            unwanted.awaitLog("declined");
            assertThat(gateway.log()).doesNotContain("declined");

            // Its claim to the name outlasts its application.
            gateway.cutPower();
            holder.publish(Message.clearing(topic));
            String rival = holder.apply("front").fingerprint();
            assertThat(fleet.tutti("agent", "accept", "till/front").exits(1).err())
                    .contains("another gateway has applied as till/front@dev");
            holder.subscribe(Bootstrap.answerFilter(bootstrap, "+"));
            holder.heard.clear();
            gateway.start();
            Await.until(() -> fleet.tutti("agent", "accept", fingerprint).ok());
            gateway.awaitLog("enrolled as till/front@dev");
            assertThat(holder.heard)
                    .filteredOn(each -> each.topic().contains("/answer/") && each.payload().length > 0)
                    .isNotEmpty()
                    .allSatisfy(each -> assertThatThrownBy(() -> holder.keyring.open(each))
                            .hasMessageContaining("sealed to another key"));
            assertThat(fleet.tutti("agent", "accept", rival).exits(1).err()).contains("enrolled already");
            fleet.tutti("agent", "revoke", "till/front").ok();
            Await.until(() ->
                    assertThat(Instant.now().getEpochSecond()).isGreaterThan(endOf(folder.resolve("brief image"))));
            Command.Result all = fleet.tutti("agent", "accept", "--all").ok();
            assertThat(all.out()).isEmpty();
            assertThat(all.err())
                    .contains(rival + " is not accepted: till/front@dev was another gateway")
                    .containsPattern(tardy.fingerprint() + " is not accepted: .* ended at");

            assertKeptOut(image);
            fleet.tutti("agent", "revoke", bootstrap.address().name()).ok();
            assertThat(obstacles()).doesNotContainKey(rival);
            // The Mosquitto of `tutti dev` has no revocation lists.
            if (LocalFleet.BROKER.equals("embedded")) {
                Await.until(() ->
                        assertThatThrownBy(() -> new ImageHolder(image).close()).isInstanceOf(IOException.class));
            }
        }
    }

    /** What a gateway keeps while it applies. */
    public record OwnKeys(Keys signing, Keys sealing) {}

    private static long endOf(Path image) throws IOException, GeneralSecurityException {
        return Identity.of(Certified.decode(Json.read(Bootstrap.class, image.resolve(Bootstrap.FILE))
                        .signing()
                        .chain()))
                .expires();
    }

    private static void assertKeptOut(Path image) throws IOException, InterruptedException {
        for (String topic :
                List.of("tutti/lobby@dev/operators@dev/grant/key/1/x", "tutti/till@dev/operators@dev/head/all/1/x")) {
            try (var holder = new ImageHolder(image)) {
                assertThatThrownBy(() -> holder.publish(Message.clearing(topic)))
                        .hasCauseInstanceOf(IOException.class);
            }
        }
    }

    @Test
    void aReadyFolderNeedsNoOneOnlineAndLaterSeedsChangeOnlyTheSettings() throws IOException {
        try (var gateway = new Flashed(folder, folder.resolve("no image"));
                var proxy = new TinyProxy(folder, 1)) {
            assertThat(gateway.start().exitCode()).isOne();
            assertThat(gateway.log()).contains("no seed has that or a bootstrap.json");

            fleet.tutti("agent", "enroll", "ready/7", "--out", gateway.boot).ok();
            Path keys = Files.setPosixFilePermissions(
                    gateway.boot.resolve(Credentials.FILE), PosixFilePermissions.fromString("rwxr-xr-x"));
            // Only the proxy is told this name, and it refuses the port.
            Fleet known = Fleet.readFrom(gateway.boot);
            new Fleet(List.of("mqtts://broker.invalid:8883"), known.brokerRoot(), known.organisations())
                    .writeTo(gateway.boot);
            Path settings = Files.writeString(
                    gateway.boot.resolve("agent.yaml"),
                    "name: 8\nproxy: http://site:open-sesame@127.0.0.1:" + proxy.port);
            gateway.start()
                    .awaitLog(
                            "enrolled as ready/7@dev",
                            "counts only at first boot",
                            "does not allow connections to broker.invalid:8883");
            assertThat(keys).doesNotExist();

            gateway.cutPower();
            Files.writeString(settings, "proxy: http://site:open sesame@127.0.0.1");
            Credentials other = Credentials.readFrom(fleet.folderOf("a"));
            other.writeTo(gateway.boot);
            gateway.start()
                    .awaitLog("agent.yaml:1:8: proxy must be", "it stays ready/7@dev", "does not allow connections");
            assertThat(gateway.log()).doesNotContain("sesame");
        }
    }

    @Test
    void theOnlyKeysThatOutlastARebootAreNotRemoved() throws IOException {
        Path inMemory = Files.createTempDirectory(Path.of("/dev/shm"), "tutti");
        Path seed = folder.resolve("boot");
        fleet.tutti("agent", "enroll", "forgetful", "--out", seed).ok();
        Path keys = Files.setPosixFilePermissions(
                seed.resolve(Credentials.FILE), PosixFilePermissions.fromString("rwxr-xr-x"));
        try (var gateway = new Flashed(inMemory, seed)) {
            gateway.start().awaitLog("may not outlast a reboot");
            assertThat(keys).exists();
        } finally {
            Disk.REAL.delete(inMemory);
        }
    }
}
