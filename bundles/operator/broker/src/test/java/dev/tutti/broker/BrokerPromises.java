package dev.tutti.broker;

import static dev.tutti.broker.Client.done;
import static dev.tutti.broker.Client.eventually;
import static dev.tutti.broker.Client.retained;
import static dev.tutti.broker.Client.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Certificates;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.identity.MutualTls;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport.Dial;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Tutti needs of any broker, through the real transport. Each test has addresses of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BrokerPromises {
    final Broker broker;
    TestFleet fleet;

    BrokerPromises(Broker broker) {
        this.broker = broker;
    }

    @BeforeAll
    void start(@TempDir Path folder) throws Exception {
        fleet = new TestFleet(folder.resolve("a folder"));
        fleet.start(broker);
    }

    @AfterAll
    void stop() throws Exception {
        fleet.kill();
    }

    @Test
    void messagesArriveInOrderAtOthersAndAtTheirSender() throws Exception {
        try (Client sender = fleet.connect("a.b-c_d");
                Client receiver = fleet.connect("in")) {
            sender.subscribe("tutti/+/a.b-c_d@dev/#");
            receiver.subscribe("tutti/in@dev/+/report/#");
            for (int i = 0; i < 200; i++) {
                var unused = sender.connection.publish(
                        new Message("tutti/in@dev/a.b-c_d@dev/report/x.y/" + i % 3, ("" + i).getBytes(UTF_8), false));
            }
            for (int i = 0; i < 200; i++) {
                Message message = receiver.next();
                assertThat(message.topic()).isEqualTo("tutti/in@dev/a.b-c_d@dev/report/x.y/" + i % 3);
                assertThat(List.of(text(message), text(sender.next()))).containsOnly("" + i);
            }
        }
    }

    @Test
    void aRetainedMessageIsReplacedAndCleared() throws Exception {
        try (Client writer = fleet.connect("state");
                Client reader = fleet.connect("state")) {
            writer.publish(retained("tutti/state@dev/kept", "old"));
            writer.publish(retained("tutti/state@dev/kept", "new"));
            writer.publish(retained("tutti/state@dev/cleared", "old"));
            writer.publish(Message.clearing("tutti/state@dev/cleared"));
            assertThat(reader.view("tutti/state@dev/+")).map(Client::text).containsExactly("new");
            assertThat(reader.view("tutti/state@dev/+")).as("subscribing again").hasSize(1);

            writer.publish(Message.clearing("tutti/state@dev/kept"));
            assertThat(reader.next().payload()).isEmpty();
        }
    }

    @Test
    void wildcardsMatchWholeLevelsAndAHashMatchesNone() throws Exception {
        List<String> matching = List.of("tutti/wild@dev/x/app", "tutti/wild@dev/x.y/app/1/2");
        List<String> others = List.of("tutti/wild@dev/x/app.v2", "tutti/wild@dev/x/y/app", "tutti/wild@dev/x");
        try (Client live = fleet.connect("wild");
                Client late = fleet.connect("wild")) {
            live.subscribe("tutti/wild@dev/+/app/#");
            for (String topic :
                    Stream.concat(matching.stream(), others.stream()).toList()) {
                live.publish(retained(topic, "x"));
            }
            assertThat(live.until("tutti/wild@dev/m/app")).map(Message::topic).isEqualTo(matching);
            assertThat(late.view("tutti/wild@dev/+/app/#"))
                    .map(Message::topic)
                    .containsExactlyInAnyOrderElementsOf(matching);
        }
    }

    @Test
    void theLargestPayloadArrivesWhole() throws Exception {
        byte[] payload = new byte[Message.MAX_BYTES];
        new Random(1).nextBytes(payload);
        try (Client live = fleet.connect("large");
                Client late = fleet.connect("large")) {
            live.subscribe("tutti/large@dev/#");
            live.publish(new Message("tutti/large@dev/x", payload, true));
            assertThat(live.next().payload()).isEqualTo(payload);
            assertThat(late.view("tutti/large@dev/#").get(0).payload()).isEqualTo(payload);
            live.publish(Message.clearing("tutti/large@dev/x"));
        }
    }

    @Test
    void thousandsOfRetainedMessagesArriveBeforeTheSubscribersOwnMarker() throws Exception {
        List<Message> all = IntStream.range(0, 2500)
                .mapToObj(i -> retained("tutti/many@dev/" + i, (i + " ").repeat(200)))
                .toList();
        try (Client client = fleet.connect("many")) {
            done(CompletableFuture.allOf(
                    all.stream().map(client.connection::publish).toArray(CompletableFuture<?>[]::new)));
            assertThat(client.view("tutti/many@dev/#").stream()
                            .map(Client::text)
                            .sorted()
                            .toList())
                    .isEqualTo(all.stream().map(Client::text).sorted().toList());
        }
    }

    @Test
    void aRetainedPublishThatRacesWithASubscriptionIsNotLost() throws Exception {
        try (Client writer = fleet.connect("race");
                Client reader = fleet.connect("race")) {
            for (int round = 0; round < 40; round++) {
                String prefix = "tutti/race@dev/" + round;
                List<String> filters =
                        IntStream.range(0, 16).mapToObj(i -> prefix + "/+/" + i).toList();
                Set<String> missing = new HashSet<>();
                for (String filter : filters) {
                    missing.add(filter.replace('+', 'x'));
                    var unused = writer.connection.publish(retained(filter.replace('+', 'x'), "x"));
                    unused = reader.connection.subscribe(List.of(filter));
                }
                while (!missing.isEmpty()) {
                    missing.remove(reader.next().topic());
                }
                done(reader.connection.unsubscribe(filters));
            }
        }
    }

    @Test
    void aBusySubscriptionDoesNotStarveAQuietOne() throws Exception {
        var resume = new CompletableFuture<Void>();
        try (Client writer = fleet.connect("busy");
                Client reader = fleet.connect("busy")) {
            reader.subscribe("tutti/busy@dev/loud", "tutti/busy@dev/quiet");
            reader.gate = resume;
            for (int i = 0; i < 101; i++) {
                writer.publish(retained(i < 100 ? "tutti/busy@dev/loud" : "tutti/busy@dev/quiet", "x"));
            }
            resume.complete(null);
            eventually().untilAsserted(() -> assertThat(reader.inbox).hasSize(101));
        }
    }

    @Test
    void nothingArrivesAfterUnsubscribing() throws Exception {
        try (Client client = fleet.connect("gone")) {
            client.subscribe("tutti/gone@dev/a/+", "tutti/gone@dev/b");
            done(client.connection.unsubscribe(List.of("tutti/gone@dev/a/+", "tutti/gone@dev/never")));
            client.publish(retained("tutti/gone@dev/a/1", "x"));
            assertThat(client.until("tutti/gone@dev/b")).isEmpty();
        }
    }

    @Test
    void closingPublishesTheWill() throws Exception {
        String topic = "tutti/heir@dev/mortal@dev/presence";
        try (Client live = fleet.connect("heir");
                Client late = fleet.connect("heir")) {
            live.subscribe("tutti/heir@dev/#");
            var mortal = new Client(fleet.dial("mortal", retained(topic, "offline")));
            mortal.publish(retained(topic, "online"));
            mortal.close();
            assertThat(List.of(live.next(), live.next())).map(Client::text).containsExactly("online", "offline");
            assertThat(late.view("tutti/heir@dev/#")).map(Client::text).containsExactly("offline");
            assertThat(mortal.losses).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tutti/b@dev/c@dev/x", "tutti/directory/x", "tutti/rule@other/c@dev", "elsewhere/rule@dev"})
    void publishingOutsideTheRulesEndsTheConnection(String topic) throws Exception {
        try (Client client = fleet.connect("rule")) {
            assertThatThrownBy(() -> client.publish(retained(topic, "x")))
                    .hasCauseInstanceOf(IOException.class)
                    .hasMessageContaining("not authorised");
            eventually()
                    .untilAsserted(() ->
                            assertThat(client.losses).singleElement().asString().contains("not authorised"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"#", "tutti/#", "tutti/+/+/#", "tutti/private@dev/#"})
    void nobodyReadsAnothersMessages(String filter) throws Exception {
        try (Client owner = fleet.connect("private");
                Client outsider = fleet.connect("outsider")) {
            outsider.subscribe("tutti/outsider@dev/marker", "tutti/directory/#");
            owner.publish(retained("tutti/private@dev/private@dev/x", "before"));
            // A broker may refuse the filter, or accept it and hold back what it must.
            if (outsider.connection
                    .subscribe(List.of(filter))
                    .handle((ok, refusal) -> refusal == null)
                    .get()) {
                owner.publish(retained("tutti/private@dev/private@dev/x", "after"));
                assertThat(outsider.until("tutti/outsider@dev/marker")).isEmpty();
            } else {
                eventually()
                        .untilAsserted(() -> assertThat(outsider.losses)
                                .singleElement()
                                .asString()
                                .contains("not authorised"));
                assertThat(outsider.inbox).isEmpty();
            }
        }
    }

    @Test
    void aWillOutsideTheRulesIsNotPublished() throws Exception {
        Dial dial = fleet.dial("forger", retained("tutti/victim@dev/x@dev", "forged"));
        try (Client victim = fleet.connect("victim")) {
            victim.subscribe("tutti/victim@dev/#");
            try {
                new Client(dial).close();
            } catch (IOException refusedAtOnce) {
                assertThat(refusedAtOnce).hasMessageContaining("not authorised");
            }
            new Client(fleet.dial("forger", retained("tutti/victim@dev/forger@dev", "own"))).close();
            assertThat(text(victim.next())).isEqualTo("own");
            assertThat(victim.view("tutti/victim@dev/#")).map(Client::text).containsOnly("own");
        }
    }

    @Test
    void aClientUnderAnUnknownRootIsRefused(@TempDir Path keys) throws Exception {
        Credentials stranger = Authority.create(keys, "dev").enrol(Instance.parse("a/1@dev"));
        var dial = new Dial(fleet.url, MutualTls.client(stranger, fleet.fleet), null);
        assertThatThrownBy(() -> new Client(dial)).hasMessageContaining("trust this client's certificate");
    }

    @Test
    void aBrokerUnderAnotherRootIsRefused() throws Exception {
        var other = new Fleet(
                fleet.fleet.brokers(), Certificates.root("broker").chain().get(0), Map.of());
        var dial = new Dial(fleet.url, MutualTls.client(fleet.enrol("a"), other), null);
        assertThatThrownBy(() -> new Client(dial)).hasMessageContaining("the broker's certificate is not trusted");
    }

    @Test
    void aBrokerUnderAnotherNameIsRefused() throws Exception {
        var dial = new Dial(
                URI.create("mqtts://localhost:" + fleet.url.getPort()),
                fleet.dial("a", null).tls(),
                null);
        assertThatThrownBy(() -> new Client(dial)).hasMessage("the broker's certificate is for another host");
    }

    @Test
    void retainedMessagesSurviveARestart() throws Exception {
        try (Client before = fleet.connect("lasting")) {
            before.publish(retained("tutti/lasting@dev/x", "kept"));
            fleet.stop();
            eventually().untilAsserted(() -> assertThat(before.losses).hasSize(1));
            assertThatThrownBy(() -> before.subscribe("tutti/lasting@dev/#")).hasCauseInstanceOf(IOException.class);
            assertThatThrownBy(() -> fleet.connect("lasting")).hasMessage("connection refused");
        } finally {
            fleet.start(broker);
        }
        try (Client after = fleet.connect("lasting")) {
            assertThat(after.view("tutti/lasting@dev/#")).map(Client::text).containsExactly("kept");
        }
    }

    @Test
    void reconnectingLeaksNoThreadOrSocket() throws Exception {
        Dial dial = fleet.dial("restless", null);
        int files = new File("/proc/self/fd").list().length;
        for (int i = 0; i < 100; i++) {
            new Client(dial).close();
        }
        assertThat(new File("/proc/self/fd").list()).hasSizeLessThan(files + 10);
        eventually()
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .noneMatch(thread -> thread.getName().startsWith("tutti-mqtt")));
    }
}
