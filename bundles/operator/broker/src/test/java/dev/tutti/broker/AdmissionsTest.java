package dev.tutti.broker;

import static dev.tutti.broker.Client.eventually;
import static dev.tutti.broker.Client.retained;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Certificates;
import dev.tutti.identity.Address;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.identity.MutualTls;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport.Dial;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Directory;
import dev.tutti.protocol.trust.SignedDirectory;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whom the embedded broker lets in and lets stay, and how much of it an organisation may use. */
class AdmissionsTest {
    private static final Limits SMALL = new Limits(1 << 20, 4, 8 << 20);
    private static final Address COURIER = Address.parse("courier@other");

    @TempDir
    Path folder;

    private TestFleet fleet;
    private Exchange exchange;

    @BeforeEach
    void start() throws Exception {
        fleet = new TestFleet(folder);
        exchange = EmbeddedBroker.start(folder, SMALL);
    }

    @AfterEach
    void stop() throws Exception {
        exchange.server().stop();
        exchange.thread().shutdown();
    }

    private void restart() throws Exception {
        stop();
        exchange = EmbeddedBroker.start(folder, SMALL);
    }

    private void review() throws Exception {
        Client.done(exchange.thread().submit(() -> {
            exchange.review();
            return null;
        }));
    }

    private Dial as(Certified own, Message will) throws Exception {
        return new Dial(fleet.url, MutualTls.client(own, fleet.fleet), will);
    }

    private Dial inLobby(Credentials gateway) throws Exception {
        return as(new Certified(gateway.signing().keys(), gateway.lobby()), null);
    }

    private Certified issuer() throws IOException {
        return Authority.issuerIn(folder.resolve("dev")).signing();
    }

    private static String idOf(Certified key) {
        return Keys.idOf(key.keys().publicKey());
    }

    private static Message revoking(Certified signer, String... keys) throws IOException {
        return SignedDirectory.sign(new Directory("dev", 1, Map.of(), List.of(keys), 0, List.of(), ""), signer)
                .messageFrom(COURIER);
    }

    private static void assertRefused(Dial dial) {
        assertThatThrownBy(() -> new Client(dial)).hasMessage("the broker refused the connection: not authorised");
    }

    private static void awaitLoss(Client client, String reason) {
        eventually()
                .untilAsserted(() ->
                        assertThat(client.losses).singleElement().asString().contains(reason));
    }

    @Test
    void aRevokedGatewayIsDroppedWithoutItsWillAndNobodyCanTakeThatBack() throws Exception {
        String presence = "tutti/courier@other/till@dev/presence";
        Credentials stolen = fleet.enrol("till");
        Message revocation = revoking(issuer(), idOf(stolen.signing()));
        try (Client thief = new Client(as(stolen.signing(), retained(presence, "offline")));
                Client successor = fleet.connect("till");
                Client courier = fleet.connect("courier@other")) {
            courier.publish(revocation);
            successor.publish(retained(presence, "online"));
            assertThatThrownBy(() -> thief.publish(retained(presence, "forged")))
                    .hasMessageContaining("not authorised");
            eventually()
                    .until(() -> exchange.thread()
                                    .submit(exchange.crowd()::all)
                                    .get()
                                    .size()
                            == 2);
            assertThat(courier.view("tutti/courier@other/#")).map(Client::text).containsExactly("online");

            courier.publish(Message.clearing(revocation.topic()));
            courier.publish(retained(revocation.topic(), "rubbish"));
            courier.publish(revoking(issuer()));
            courier.publish(revoking(Authority.issuerIn(folder.resolve("other")).signing(), "a", "b"));
        }
        restart();
        assertRefused(as(stolen.signing(), null));
        assertRefused(inLobby(stolen));
        try (Client reader = fleet.connect("till")) {
            reader.subscribe(Topic.DIRECTORY, "tutti/till@dev/marker");
            assertThat(reader.until("tutti/till@dev/marker"))
                    .map(Client::text)
                    .containsExactly(Client.text(revocation));
        }
    }

    @Test
    void aRevokedIssuersGatewayGetsWhatCameFirstAndCanThenOnlyFetchItsGrant() throws Exception {
        Credentials orphan = fleet.enrol("till");
        try (Client gateway = new Client(as(orphan.signing(), null));
                Client courier = fleet.connect("courier@other")) {
            gateway.subscribe("tutti/till@dev/#");
            for (int i = 0; i < 100; i++) {
                var unused = courier.connection.publish(
                        new Message("tutti/till@dev/courier@other/" + i, new byte[1], false));
            }
            courier.publish(revoking(Json.read(Certified.class, folder.resolve("dev/root.json")), idOf(issuer())));
            awaitLoss(gateway, "not authorised");
            assertThat(gateway.inbox).hasSize(100);
        }
        assertRefused(as(orphan.signing(), null));
        String grants = "tutti/lobby@dev/operators@dev/grant/";
        try (Client visitor = new Client(inLobby(orphan));
                Client meddler = new Client(inLobby(orphan))) {
            assertThat(visitor.view(grants + idOf(orphan.signing()) + "/+/#")).isEmpty();
            assertThatThrownBy(() -> visitor.subscribe(grants + "#")).hasMessageContaining("not authorised");
            assertThatThrownBy(() -> meddler.publish(Message.clearing(grants + idOf(orphan.signing()) + "/1/x")))
                    .hasMessageContaining("not authorised");
        }
    }

    @Test
    void aConnectionEndsWithItsCertificateAndOutlastsTheBrokersOwn() throws Exception {
        Credentials brief = Authority.open(folder.resolve("dev"))
                .enrol(Instance.parse("brief/1@dev"), Map.of(), Duration.ofSeconds(3));
        try (Client ending = new Client(as(brief.signing(), null));
                Client staying = fleet.connect("a")) {
            new BrokerSettings(
                            fleet.url.getHost(),
                            fleet.url.getPort(),
                            null,
                            Certificates.broker(Certificates.root("broker"), List.of("x")))
                    .writeTo(folder);
            eventually().until(() -> {
                review();
                return !ending.losses.isEmpty();
            });
            assertThatThrownBy(() -> fleet.connect("a")).hasMessageContaining("the broker's certificate");
            staying.publish(retained("tutti/a@dev/x", "still here"));
        }
    }

    @Test
    void anOrganisationThatReachesItsLimitsTakesNothingFromAnother() throws Exception {
        byte[] large = new byte[600 << 10];
        try (Client greedy = fleet.connect("greedy")) {
            greedy.publish(new Message("tutti/courier@other/greedy@dev/1", large, true));
            greedy.publish(new Message("tutti/courier@other/greedy@dev/1", large, true));
        }
        restart();
        var stuck = new CompletableFuture<Void>();
        try (Client greedy = fleet.connect("greedy");
                Client curious = fleet.connect("greedy");
                Client slow = fleet.connect("slow");
                Client tidy = fleet.connect("greedy");
                Client courier = fleet.connect("courier@other")) {
            assertThatThrownBy(() -> fleet.connect("fifth")).hasMessageContaining("quota exceeded");
            assertThatThrownBy(() -> greedy.publish(new Message("tutti/greedy@dev/2", large, true)))
                    .hasMessageContaining("quota exceeded");
            courier.publish(new Message("tutti/courier@other/x", large, true));
            tidy.publish(Message.clearing("tutti/courier@other/greedy@dev/1"));
            tidy.publish(new Message("tutti/greedy@dev/2", large, true));

            assertThatThrownBy(() -> curious.subscribe(IntStream.range(0, 129)
                            .mapToObj(i -> "tutti/greedy@dev/" + i)
                            .toArray(String[]::new)))
                    .hasMessageContaining("quota exceeded");

            slow.subscribe("tutti/slow@dev/#");
            slow.gate = stuck;
            for (int i = 0; i < 40; i++) {
                courier.publish(new Message("tutti/slow@dev/courier@other/x", large, false));
            }
            eventually().until(() -> exchange.server().getPagingManager().getGlobalSize() < large.length);
            stuck.complete(null);
            awaitLoss(slow, "");
            assertThat(List.of(courier.losses, tidy.losses)).allMatch(List::isEmpty);
        } finally {
            stuck.complete(null);
        }
    }

    @Test
    void aRevocationListInAnotherOrganisationsNameIsLeftOut() throws Exception {
        SignedDirectory own = Authority.open(folder.resolve("dev")).directory(Directories.NONE);
        SignedDirectory posing = SignedDirectory.sign(
                new Directory(
                        "other",
                        1,
                        Map.of(),
                        List.of(),
                        0,
                        List.of(),
                        own.directory().crl()),
                Authority.issuerIn(folder.resolve("other")).signing());
        assertThat(RevocationLists.of(Directories.NONE.with(own).with(posing)).encoded())
                .containsExactly(own.directory().crl());
    }
}
