package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.broker.BrokerFolder;
import dev.tutti.broker.BrokerSettings;
import dev.tutti.broker.LoopbackPort;
import dev.tutti.client.Home;
import dev.tutti.client.enrolment.Card;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Keys;
import dev.tutti.identity.MutualTls;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A fleet that is made with {@code tutti broker} and {@code tutti org}, with no help from {@code tutti dev}. */
class BrokerTest extends OfflineTest {
    private Path broker;
    private String url;

    @BeforeEach
    void init() throws IOException {
        broker = folder.resolve("the broker");
        url = "mqtts://127.0.0.1:" + LoopbackPort.free();
        tutti("broker", "init", broker, "--url", url).ok();
    }

    private Command.Result at(String home, Object... arguments) {
        return Command.tutti(folder.resolve(home), arguments).result();
    }

    private Path card(String home, String organisation) throws IOException {
        new Home(folder.resolve(home)).found(organisation, "admin");
        return Files.write(
                folder.resolve(home + ".json"), Json.write(Card.of(new Home(folder.resolve(home)), organisation)));
    }

    /** With sorted keys, line breaks and a byte order mark, in UTF-16, as PowerShell and jq leave it. */
    private Path mangled(Path file) throws IOException {
        String data =
                Files.readString(file).strip().replace("{\"format\":1,", "").replace("\":", "\":\r\n  ");
        String sorted = "\uFEFF{" + data.substring(0, data.length() - 1) + ", \"format\": 1}\r\n";
        return Files.writeString(folder.resolve("mangled"), sorted, UTF_16LE);
    }

    private Command run() {
        Command running = Command.tutti(folder.resolve("home"), "broker", "run", broker);
        Await.until(() -> assertThat(running.errSoFar()).contains("listens on 127.0.0.1"));
        return running;
    }

    /** Completes with the reason when the connection is lost. */
    private CompletableFuture<String> logIn(Path credentials) throws Exception {
        var loss = new CompletableFuture<String>();
        SSLContext tls = MutualTls.client(Credentials.readFrom(credentials), Fleet.readFrom(broker));
        new PahoTransport().connect(new Transport.Dial(URI.create(url), tls, null), new Transport.Listener() {
            @Override
            public void received(Message message) {}

            @Override
            public void lost(String reason) {
                loss.complete(reason);
            }
        });
        return loss;
    }

    @Test
    void aRunningBrokerFollowsAdmissionsAndRevocationsAndRemembersThemAfterASignal() throws Exception {
        tutti("broker", "admit", broker, card("acme", "acme")).ok();
        Command running = run();
        try {
            assertThat(tutti("broker", "run", broker).exits(1).err()).contains("is running from");
            CompletableFuture<String> acme = logIn(folder.resolve("acme/organisations/acme"));

            String fingerprints = tutti("broker", "admit", broker, mangled(card("shop", "shop")))
                    .ok()
                    .out();
            assertThat(at("shop", "org", "join", mangled(broker.resolve("fleet.json")))
                            .ok()
                            .out())
                    .isEqualTo(fingerprints)
                    .containsPattern("shop +[0-9a-f]{4}-");
            Path gateway = folder.resolve("gateway");
            at("shop", "agent", "enroll", "till", "--out", gateway).ok();
            CompletableFuture<String> till = logIn(gateway);
            at("shop", "agent", "revoke", "till").ok();
            assertThat(till.get(20, TimeUnit.SECONDS)).contains("not authorised");

            assertThat(acme).isNotDone();
            tutti("broker", "expel", broker, "acme").ok();
            assertThat(acme.get(20, TimeUnit.SECONDS)).contains("not authorised");

            running.process().destroy();
            running.result().exits(143);
            running = run();
            assertThatThrownBy(() -> logIn(gateway)).hasMessageContaining("not authorised");
            assertThatThrownBy(() -> logIn(folder.resolve("acme/organisations/acme")))
                    .hasMessageContaining("certificate");
            assertThat(logIn(folder.resolve("shop/organisations/shop"))).isNotDone();
        } finally {
            running.process().destroyForcibly().waitFor();
        }
    }

    @Test
    void admittingAndExpellingOnAPairSayThatTheOtherNodeIsLeft() throws IOException {
        BrokerFolder.open(broker).pair(folder.resolve("two"), List.of("mqtts://two.example.org"), null, List.of());

        assertThat(tutti("broker", "admit", broker, card("acme", "acme")).ok().err())
                .contains("the other's folder");
        assertThat(tutti("broker", "expel", broker, "acme").ok().err()).contains("the other's folder");
    }

    @Test
    void aFolderTakesOnlySoundCardsKeepsItsKeysPrivateAndRenewsItsCertificate() throws Exception {
        assertThat(tutti("broker", "init", broker, "--url", url).exits(1).err()).contains("--update");
        assertThat(tutti("broker", "init", folder.resolve("new"), "--url", "mqtt://x")
                        .exits(1)
                        .err())
                .contains("mqtts://host:port");
        Path acme = card("acme", "acme");
        Path renamed = write("renamed.json", Files.readString(acme).replace("\"acme\"", "\"shop\""));
        assertThat(tutti("broker", "admit", broker, renamed).exits(1).err()).contains("not that of shop");
        assertThat(tutti("broker", "admit", broker, broker.resolve("fleet.json"))
                        .exits(1)
                        .err())
                .contains("is not a card");
        assertThat(tutti("broker", "admit", broker, acme, card("impostor", "ACME"))
                        .exits(1)
                        .err())
                .contains("the name acme belongs to");
        assertThat(Fleet.readFrom(broker).organisations()).isEmpty();
        tutti("broker", "admit", broker, acme).ok();

        Certified first = BrokerSettings.readFrom(broker).server();
        Path configuration = Path.of(new Command(
                        folder,
                        List.of(
                                "faketime",
                                "-m",
                                "-f",
                                "+1500d",
                                Command.CHECKOUT.resolve("tutti").toString(),
                                "broker",
                                "config",
                                broker.toString()))
                .result()
                .ok()
                .out()
                .strip());
        Certified renewed = BrokerSettings.readFrom(broker).server();
        assertThat(Keys.decodeCertificate(renewed.chain().get(0)).getNotAfter())
                .isAfter(Keys.decodeCertificate(first.chain().get(0))
                        .getNotAfter()
                        .toInstant()
                        .plus(Duration.ofDays(1400)));
        assertThat(configuration).content().contains("crlfile " + broker.resolve("revoked.pem"));
        for (String secret : List.of("root.json", "broker.json", "broker.key")) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(broker.resolve(secret))))
                    .isEqualTo("rw-------");
        }
    }
}
