package dev.tutti.broker;

import static dev.tutti.broker.Client.eventually;
import static dev.tutti.broker.Client.retained;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Issuer;
import dev.tutti.identity.Instance;
import dev.tutti.identity.MutualTls;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport.Dial;
import dev.tutti.storage.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedBrokerTest extends BrokerPromises {
    EmbeddedBrokerTest() {
        super(Broker.EMBEDDED);
    }

    @Test
    void whatWasAcknowledgedSurvivesAKill() throws Exception {
        try (Client before = fleet.connect("killed")) {
            before.publish(retained("tutti/killed@dev/cleared", "old"));
            before.publish(retained("tutti/killed@dev/kept", "old"));
            before.publish(Message.clearing("tutti/killed@dev/cleared"));
            before.publish(retained("tutti/killed@dev/kept", "new"));
            fleet.kill();
        }
        fleet.start(broker);
        try (Client after = fleet.connect("killed")) {
            assertThat(after.view("tutti/killed@dev/#")).map(Client::text).containsExactly("new");
        }
    }

    @Test
    void oneOrganisationCannotLogInUnderAnothersAddress(@TempDir Path keys) throws Exception {
        var other = Json.read(Issuer.class, fleet.folder.resolve("other/issuer.json"));
        Files.write(keys.resolve("issuer.json"), Json.write(new Issuer("dev", other.root(), other.signing())));
        var dial = new Dial(
                fleet.url, MutualTls.client(Authority.open(keys).enrol(Instance.parse("a/1@dev")), fleet.fleet), null);
        fleet.connect("a").close();
        assertThatThrownBy(() -> new Client(dial)).hasMessage("the broker refused the connection: not authorised");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tutti/odd@dev/x::queue", "tutti/#/odd@dev", "tutti//odd@dev", "$share/g/tutti/odd@dev/#"})
    void filtersThatArtemisReadsInItsOwnWayAreRefused(String filter) throws Exception {
        try (Client client = fleet.connect("odd")) {
            assertThatThrownBy(() -> client.subscribe(filter)).hasMessageContaining("not authorised");
        }
    }

    @Test
    void aPortInUseEndsTheBrokerWithAMessage() throws Exception {
        assertThat(fleet.launch(broker).waitFor()).isEqualTo(1);
        assertThat(fleet.output()).contains("is the port in use?");
    }

    @Test
    void unusedAddressesAndQueuesGoWhileSubscriptionsStay(@TempDir Path folder) throws Exception {
        var own = new TestFleet(folder);
        Exchange exchange = EmbeddedBroker.start(folder, Limits.USUAL);
        Callable<Integer> addresses = () -> exchange.thread()
                .submit(() -> {
                    exchange.sweep();
                    return exchange.server().getPostOffice().getAddresses().size();
                })
                .get();
        try (Client staying = own.connect("a")) {
            int idle = addresses.call();
            staying.subscribe("tutti/a@dev/+");
            try (Client leaving = own.connect("a")) {
                leaving.subscribe("tutti/a@dev/x", "tutti/a@dev/#");
                leaving.publish(retained("tutti/a@dev/x", "1"));
                leaving.publish(retained("tutti/a@dev/y", "2"));
            }
            eventually().until(addresses, count -> count == idle + 1);
            assertThat(exchange.server().getPostOffice().getAllBindings()).hasSize(1);

            try (Client newcomer = own.connect("a")) {
                assertThat(newcomer.view("tutti/a@dev/#")).hasSize(2);
                newcomer.publish(retained("tutti/a@dev/y", "3"));
                assertThat(Client.text(newcomer.next())).isEqualTo("3");
            }
            eventually()
                    .untilAsserted(
                            () -> assertThat(staying.inbox).map(Client::text).containsSubsequence("1", "2", "3"));
        } finally {
            exchange.server().stop();
            exchange.thread().shutdown();
        }
    }
}
