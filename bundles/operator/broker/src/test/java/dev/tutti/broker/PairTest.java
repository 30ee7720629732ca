package dev.tutti.broker;

import static dev.tutti.broker.Client.eventually;
import static dev.tutti.broker.Client.retained;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.client.Home;
import dev.tutti.client.enrolment.Card;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.MutualTls;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport.Dial;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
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
            try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                free.add("mqtts://127.0.0.1:" + socket.getLocalPort());
            }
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

    /** Returns the first client that it lets in. */
    private Client start(BrokerFolder node) throws Exception {
        var keeper = new MosquittoKeeper(node.folder(), new PahoTransport(), System.err::println);
        var thread = new Thread(() -> {
            try {
                keeper.run();
            } catch (IOException | InterruptedException e) {
                System.err.println("The keeper has ended: " + e);
            }
        });
        keepers.put(node, thread);
        thread.start();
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
    void noOrganisationGetsInAtTheBridgeOrHasItsRights() throws Exception {
        try (Client first = start(one)) {
            var trustingTheBridge = new Fleet(
                    urls,
                    Pairing.readFrom(one.folder()).orElseThrow().root().chain().get(0),
                    Map.of());
            var atTheBridge = new Dial(URI.create(urls.get(2)), MutualTls.client(member, trustingTheBridge), null);
            assertThatThrownBy(() -> new Client(atTheBridge)).isInstanceOf(IOException.class);

            first.subscribe("pair/#");
            assertThat(retainedAt(first)).isEmpty();
            assertThatThrownBy(() -> first.publish(new Seniority(1, 0).message()))
                    .hasMessageContaining("refused to publish");
        }
    }

    @Test
    void aLostNodeIsMadeAnewFromTheOther() throws IOException {
        BrokerFolder anew = two.pair(folder.resolve("anew"), List.of("mqtts://new.example.org"), null, List.of());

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
        assertThatThrownBy(() -> one.pair(two.folder(), urls.subList(1, 2), null, List.of()))
                .hasMessageContaining("not empty");
        assertThatThrownBy(() -> one.move(urls.subList(0, 1), null)).hasMessageContaining("node of a pair");
        assertThatThrownBy(() -> Mosquitto.configure(one.folder(), line -> {})).hasMessageContaining("run --mosquitto");
        assertThat(third).doesNotExist();
    }
}
