package dev.tutti.broker;

import static dev.tutti.broker.Client.eventually;
import static dev.tutti.broker.Client.retained;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.client.Home;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Card;
import dev.tutti.client.enrolment.Certificates;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.MutualTls;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport.Dial;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two real Mosquittos, each under its keeper. */
class PairTest {
    private static final String OWN = "tutti/operators@dev/";

    @TempDir
    Path folder;

    private final Map<BrokerFolder, Thread> keepers = new HashMap<>();
    private List<String> urls;
    private Credentials member;
    private BrokerFolder one;
    private BrokerFolder two;

    @BeforeEach
    void makePair() throws IOException {
        Set<String> free = new LinkedHashSet<>();
        while (free.size() < 4) {
            free.add("mqtts://127.0.0.1:" + LoopbackPort.free());
        }
        urls = List.copyOf(free);
        var home = new Home(folder.resolve("home"));
        home.found("dev", "1");
        member = Credentials.readFrom(home.folderOf("dev"));
        one = BrokerFolder.create(folder.resolve("one"), urls.subList(0, 1), null);
        one.admit(List.of(Card.of(home, "dev")));
        two = one.pair(folder.resolve("two"), urls.subList(1, 2), null, urls.subList(2, 4));
    }

    @AfterEach
    void stopAll() throws InterruptedException {
        for (BrokerFolder node : List.copyOf(keepers.keySet())) {
            stop(node);
        }
    }

    private Client start(BrokerFolder node) throws Exception {
        launch(node, System.err::println);
        return firstClientOf(node);
    }

    private void launch(BrokerFolder node, Consumer<String> log) throws IOException {
        var keeper = new MosquittoKeeper(node.folder(), new PahoTransport(), log);
        var thread = new Thread(() -> {
            try {
                keeper.run();
            } catch (IOException | InterruptedException e) {
                System.err.println("The keeper has ended: " + e);
            }
        });
        keepers.put(node, thread);
        thread.start();
    }

    private Client firstClientOf(BrokerFolder node) throws Exception {
        Dial dial = dial(urls.get(node.equals(one) ? 0 : 1), null);
        var first = new AtomicReference<Client>();
        eventually().ignoreExceptions().untilAsserted(() -> first.set(new Client(dial)));
        return first.get();
    }

    private void stop(BrokerFolder node) throws InterruptedException {
        Thread keeper = keepers.remove(node);
        keeper.interrupt();
        keeper.join();
    }

    private Dial dial(String url, Message will) throws Exception {
        return new Dial(URI.create(url), MutualTls.client(member, one.fleet()), will);
    }

    private static Map<String, String> retainedAt(Client client) throws Exception {
        return client.view(OWN + "#").stream()
                .collect(toMap(message -> message.topic().substring(OWN.length()), Client::text));
    }

    @Test
    void messagesAndWillsCrossOnceInEachDirection() throws Exception {
        try (Client first = start(one);
                Client second = start(two)) {
            first.subscribe(OWN + "#");
            second.subscribe(OWN + "#");
            first.publish(retained(OWN + "a", "there"));
            assertThat(Client.text(second.next())).isEqualTo("there");
            new Client(dial(urls.get(1), retained(OWN + "b", "will"))).close();
            assertThat(Client.text(second.next())).isEqualTo("will");
            second.publish(retained(OWN + "c", "back"));

            assertThat(List.of(first.next(), first.next(), first.next()))
                    .extracting(Client::text)
                    .containsExactly("there", "will", "back");
            first.publish(retained(OWN + "d", "last"));
            assertThat(List.of(second.next(), second.next()))
                    .extracting(Client::text)
                    .containsExactly("back", "last");
        }
    }

    @Test
    void aNodeThatComesBackHasAllOfItsPartnersStateForItsFirstClientAndNoneOfItsOwn() throws Exception {
        Map<String, String> newer = new HashMap<>(Map.of("head", "new"));
        try (Client first = start(one)) {
            first.publish(retained(OWN + "head", "old"));
            first.publish(retained(OWN + "chunk", "old"));
        }
        try (Client second = start(two)) {
            stop(one);
            second.publish(retained(OWN + "chunk", ""));
            for (int each = 0; each < 2_000; each++) {
                newer.put("report/" + each, "x".repeat(1_000));
                var unused = second.connection.publish(retained(OWN + "report/" + each, "x".repeat(1_000)));
            }
            second.publish(retained(OWN + "head", "new"));

            try (Client back = start(one)) {
                assertThat(retainedAt(back)).isEqualTo(newer);
                assertThat(retainedAt(second)).isEqualTo(newer);
            }
        }
        stop(two);
        stop(one);
        try (Client alone = start(one)) {
            assertThat(retainedAt(alone)).isEqualTo(newer);
        }
    }

    @Test
    void aNewNodeThatIsStartedFirstWaitsAndLeavesTheOtherItsState() throws Exception {
        try (Client first = start(one)) {
            first.publish(retained(OWN + "head", "only here"));
        }
        stop(one);
        List<String> log = new CopyOnWriteArrayList<>();
        launch(two, log::add);
        eventually().until(() -> !log.isEmpty());
        assertThat(log.get(0)).contains("Waiting for node 1 at " + urls.get(2));

        try (Client first = start(one);
                Client second = firstClientOf(two)) {
            assertThat(retainedAt(first)).containsEntry("head", "only here");
            assertThat(retainedAt(second)).containsEntry("head", "only here");
        }
        stop(one);
        stop(two);
        try (Client alone = start(two)) {
            assertThat(retainedAt(alone)).containsEntry("head", "only here");
        }
    }

    @Test
    void noOrganisationGetsInAtTheBridgeOrHasItsRightsEvenInItsName() throws Exception {
        Certified issuer = Authority.issuerIn(new Home(folder.resolve("home")).authorityOf("dev"))
                .signing();
        Certified leaf = Certificates.client(issuer, SideDoor.USER);
        var namesake = new Certified(
                leaf.keys(), List.of(leaf.chain().get(0), issuer.chain().get(0)));
        SideDoor door = Pairing.readFrom(one.folder()).orElseThrow().ownDoor();
        var trustingTheBridge = new Fleet(urls, door.root().chain().get(0), Map.of());
        var atTheBridge = new Dial(door.url(), MutualTls.client(namesake, trustingTheBridge), null);

        try (Client first = start(one);
                Client partner = new Client(door.dial());
                Client posing =
                        new Client(new Dial(URI.create(urls.get(0)), MutualTls.client(namesake, one.fleet()), null))) {
            assertThatThrownBy(() -> new Client(atTheBridge)).isInstanceOf(IOException.class);

            partner.publish(retained(OWN + "head", "private"));
            assertThat(retainedAt(first)).containsOnlyKeys("head");
            posing.subscribe("pair/#", OWN + "#");
            assertThat(posing.view("tutti/" + SideDoor.USER + "/#")).isEmpty();
            for (String topic : List.of(Seniority.topicOf(1), OWN + "head", Bridge.STATES.replace("+", "any"))) {
                assertThatThrownBy(() -> posing.publish(retained(topic, "1")))
                        .hasMessageContaining("refused to publish");
            }
        }
    }

    @Test
    void aPacketThatGrowsWhenItsTopicAliasIsSpeltOutLeavesTheBridgeStanding() throws Exception {
        byte[] connect = {0x10, 14, 0, 4, 'M', 'Q', 'T', 'T', 5, 2, 0, 60, 0, 0, 1, 'a'};
        Dial dial = dial(urls.get(0), null);
        start(one).close();
        try (Client second = start(two);
                Socket socket = dial.tls()
                        .getSocketFactory()
                        .createSocket(dial.broker().getHost(), dial.broker().getPort())) {
            second.subscribe(OWN + "after");
            OutputStream out = socket.getOutputStream();
            out.write(connect);
            out.write(aliased(OWN + "x".repeat(65_000), 0));
            out.write(aliased("", Rules.MAX_PACKET - 16));
            out.write(aliased(OWN + "after", 1));

            assertThat(second.next().topic()).isEqualTo(OWN + "after");
        }
    }

    /** A PUBLISH with QoS 0 and the topic alias 1, which Tutti's own client never sends. */
    private static byte[] aliased(String topic, int size) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var packet = new DataOutputStream(bytes);
        packet.write(0x30);
        for (int length = 2 + topic.length() + 4 + size; length > 0; length >>= 7) {
            packet.write(length > 0x7f ? length | 0x80 : length);
        }
        packet.writeUTF(topic);
        packet.write(new byte[] {3, 0x23, 0, 1});
        packet.write(new byte[size]);
        return bytes.toByteArray();
    }

    @Test
    void aLostNodeIsMadeAnewFromTheOther() throws IOException {
        BrokerFolder anew = two.pair(folder.resolve("anew"), List.of("mqtts://new.example.org"), null, List.of());

        assertThat(anew.folder().resolve(Pairing.UNCOPIED)).exists();
        assertThat(two.folder().resolve(Pairing.UNCOPIED))
                .as("or each would wait for the other")
                .doesNotExist();
        assertThat(anew.fleet()).isEqualTo(two.fleet());
        assertThat(two.fleet().brokers()).containsExactly("mqtts://new.example.org", urls.get(1));
        assertThat(Pairing.readFrom(anew.folder()).orElseThrow())
                .extracting(Pairing::node, Pairing::own, Pairing::partner)
                .containsExactly(1, "mqtts://new.example.org:8884", "mqtts://127.0.0.1:8884");
    }

    @Test
    void whatWouldLeaveTheNodesApartIsRefused() {
        Path third = folder.resolve("third");
        assertThatThrownBy(() -> one.pair(third, urls.subList(0, 1), null, List.of()))
                .hasMessageContaining("used twice");
        assertThatThrownBy(() -> one.pair(third, urls.subList(1, 2), null, urls.subList(2, 3)))
                .hasMessageContaining("--bridge twice");
        List<String> samePort = List.of("mqtts://10.0.0.1:8884", "mqtts://10.0.0.2:8883");
        assertThatThrownBy(() -> one.pair(third, List.of("mqtts://two.example.org"), null, samePort))
                .hasMessageContaining("10.0.0.2:8883 would be used twice");
        assertThatThrownBy(() -> one.pair(two.folder(), urls.subList(1, 2), null, List.of()))
                .hasMessageContaining("not empty");
        assertThatThrownBy(() -> one.move(urls.subList(0, 1), null)).hasMessageContaining("node of a pair");
        assertThatThrownBy(() -> Mosquitto.configure(one.folder(), line -> {})).hasMessageContaining("run --mosquitto");
        assertThat(third).doesNotExist();
    }
}
