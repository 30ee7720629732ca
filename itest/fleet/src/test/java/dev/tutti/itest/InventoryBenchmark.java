package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.identity.Address;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Factsheet;
import dev.tutti.protocol.document.Presence;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.protocol.trust.Login;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code tutti agents}, whole process, on Mosquitto. The instances have their own keys and certificates, and answer the
 * roll call. They share a connection for each agent and sign ahead, since gateways do not use the operator's cores.
 */
@Tag("fleet")
class InventoryBenchmark {
    private static final int AGENTS = 10;
    private static final int INSTANCES = 1_000;
    private static final int RUNS = 3;

    /** The instances of one agent. */
    private static final class StandIns implements Transport.Listener {
        final List<Message> answers = new CopyOnWriteArrayList<>();
        final List<Message> stale = new ArrayList<>();
        volatile Connection connection;

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // A lost answer fails the count.
        public void received(Message beacon) {
            answers.forEach(connection::publish);
        }

        @Override
        public void lost(String reason) {}
    }

    @Test
    void aQueryOverAThousandInstancesIsCompleteWithinThreeSeconds(@TempDir Path folder) throws Exception {
        Map<Address, StandIns> agents = new HashMap<>();
        try (var fleet = new LocalFleet("real", "mosquitto")) {
            Map<String, String> facts = new HashMap<>();
            ((Map<?, ?>) fleet.tutti("agents", "--json")
                            .ok()
                            .json()
                            .items()
                            .get(0)
                            .get("facts")
                            .value())
                    .forEach((name, value) -> facts.put(name.toString(), value.toString()));
            var home = new Home(fleet.home());
            List<Credentials> all = enrol(home);
            Keyring operators = home.keyringOf("dev");
            for (Credentials each : all) {
                join(each, operators, facts, agents, folder);
            }

            List<Double> seconds = new ArrayList<>();
            for (int run = 0; run < RUNS; run++) {
                agents.values()
                        .forEach(standIns -> standIns.stale.stream()
                                .map(standIns.connection::publish)
                                .toList()
                                .forEach(sent -> sent.join()));
                double cpuBefore = cpuOfChildren();
                long start = System.nanoTime();
                Command.Result result =
                        fleet.tutti("agents", "(&(online=true)(site=berlin)(memory.free>=256))", "--json");
                seconds.add((System.nanoTime() - start) / 1e9);
                System.out.printf("%.2f s of CPU%n", cpuOfChildren() - cpuBefore);
                assertThat(result.ok().json().items()).hasSize(INSTANCES);
            }
            StandIns silenced = agents.get(new Address("store-0", "dev"));
            silenced.answers.clear();
            assertThat(fleet.tutti("agents", "(&(online=false)(site=berlin))", "--json")
                            .ok()
                            .json()
                            .items())
                    .hasSize(INSTANCES / AGENTS);
            System.out.printf("tutti agents over %d instances, in seconds: %s%n", INSTANCES, seconds);
            assertThat(seconds).allMatch(each -> each < 3);
        } finally {
            agents.values().forEach(standIns -> standIns.connection.close());
        }
    }

    /** In seconds, of those that have ended. It tells a slow command from a busy machine. */
    private static double cpuOfChildren() throws IOException {
        String stat = Files.readString(Path.of("/proc/self/stat"));
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return (Long.parseLong(fields[13]) + Long.parseLong(fields[14])) / 100.0;
    }

    private static List<Credentials> enrol(Home home) throws IOException, InterruptedException {
        List<Credentials> all = new ArrayList<>();
        try (Operator operator = Operator.dial(home, "dev", new PahoTransport(), null);
                Administration administration = operator.administration().sync()) {
            for (int each = 0; each < INSTANCES; each++) {
                var instance = new Instance(new Address("store-" + each % AGENTS, "dev"), "n" + each);
                all.add(administration.authority().enrol(instance, Map.of(), Authority.USUAL_LIFE));
            }
            administration.publish();
        }
        return all;
    }

    /** Until it is asked, the broker has facts that the query does not match. */
    private static void join(
            Credentials credentials,
            Keyring operators,
            Map<String, String> facts,
            Map<Address, StandIns> agents,
            Path folder)
            throws IOException, InterruptedException {
        Fleet fleet = operators.fleet();
        var keyring = new Keyring(
                credentials,
                fleet,
                operators.directories(),
                new Keyring.Store(Disk.REAL, folder.resolve(Directories.FILE), folder.resolve("none"), line -> {}));
        Address agent = keyring.self().address();
        StandIns standIns = agents.computeIfAbsent(agent, any -> new StandIns());
        if (standIns.connection == null) {
            standIns.connection = new Login(new PahoTransport(), keyring, () -> null)
                    .connect(URI.create(fleet.brokers().get(0)), standIns);
            standIns.connection
                    .subscribe(List.of(Topic.filter(agent, Instance.ALL, Topic.Kind.BEACON, "#")))
                    .join();
        }
        Map<String, String> fresh = new HashMap<>(facts);
        fresh.putAll(Map.of("site", "berlin", "memory.free", "512"));
        Message presence = sealed(keyring, Topic.Kind.PRESENCE, new Presence(true, keyring.ownKey(), facts, ""));
        standIns.connection.publish(presence).join();
        standIns.answers.addAll(List.of(
                sealed(keyring, Topic.Kind.FACTS, new Factsheet(fresh, System.currentTimeMillis(), false, "")),
                presence));
        standIns.stale.add(sealed(keyring, Topic.Kind.FACTS, new Factsheet(facts, 0, false, "")));
    }

    private static Message sealed(Keyring keyring, Topic.Kind kind, Record document) {
        Address to = keyring.self().address().operators();
        return keyring.retained(
                new Letter(new Topic(to, Instance.ALL, keyring.self(), kind, Presence.KEY), Stamp.NONE, document),
                keyring.keyOf(to));
    }
}
