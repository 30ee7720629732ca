package dev.tutti.server.live;

import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.model.Source;
import dev.tutti.client.session.BrokerLine;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Envelopes;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Presence;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.server.MapBroker;
import dev.tutti.server.Site;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.Inputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** An organisation on a broker in memory, whose gateways only leave their presence. It notes which of those are opened. */
public final class CountedFleet {
    public final Site site;
    final List<Instance> opened = new ArrayList<>();
    private final MapBroker broker = new MapBroker();
    private final Map<String, Credentials> gateways = new HashMap<>();
    private final Path folder;
    private final Home home;
    private long sequence;

    public CountedFleet(Path folder, String... names) throws IOException {
        this.folder = folder;
        home = new Home(folder.resolve("home"));
        Authority authority = home.found("org", "admin");
        String root = authority.issuer().root();
        home.join(new Fleet(List.of("mqtts://broker.example.org"), root, Map.of("org", root)));
        for (String name : names) {
            gateways.put(name, authority.enrol(Instance.parse(name + "@org")));
        }
        home.learn(authority.directory(home.directories()));
        site = new Site(home, "org", broker, List.of(), line -> {});
        for (String name : names) {
            tell(name, "");
        }
    }

    /** As offline, so that no roll call waits for it. */
    void tell(String name, String trouble) throws IOException {
        var keyring = new Keyring(gateways.get(name), Fleet.readFrom(home.folder()), home.directories(), store());
        var topic =
                new Topic(Address.operatorsOf("org"), Instance.ALL, keyring.self(), Topic.Kind.PRESENCE, Presence.KEY);
        var presence = new Presence(false, keyring.ownKey(), Map.of(), trouble);
        broker.take(keyring.retained(
                new Letter(topic, new Stamp("life", ++sequence), presence), keyring.keyOf(topic.to())));
    }

    /** One node of a type, with these keys. */
    public void deploy(String id, String agent, String keys) throws Exception {
        Path model = Files.writeString(
                Files.createDirectories(folder.resolve("model")).resolve("service.yaml"), """
                tosca_definitions_version: tosca_simple_yaml_1_3
                topology_template: {node_templates: {one: {%s}}}
                """.formatted(keys));
        try (Operator operator = dial();
                Source source = Source.read(model, List.of(), Inputs.NONE)) {
            operator.deployment(id).deploy(inputs -> source, agent, any -> true);
        }
    }

    Operator dial() throws IOException {
        Keyring real = home.keyringOf("org");
        var keyring =
                new Keyring(real.credentials(), real.fleet(), home.directories(), any -> new Noting(real), store());
        var session = new Session(new BrokerLine(broker, keyring), keyring, new Random(), null);
        return new Operator(session, List.of(), Disk.REAL, home.folderOf("org"));
    }

    private Keyring.Store store() {
        return new Keyring.Store(Disk.REAL, folder.resolve("directories"), folder.resolve("grant"), line -> {});
    }

    private final class Noting implements Envelopes {
        private final Envelopes real;

        Noting(Envelopes real) {
            this.real = real;
        }

        @Override
        public Letter open(Message message) throws IOException {
            Letter letter = real.open(message);
            if (letter.topic().kind() == Topic.Kind.PRESENCE) {
                opened.add(letter.topic().from());
            }
            return letter;
        }

        @Override
        public Identity identity() {
            return real.identity();
        }

        @Override
        public byte[] seal(Letter letter, String recipientKey) {
            return real.seal(letter, recipientKey);
        }

        @Override
        public Identity colleagueBehind(Message message) {
            return real.colleagueBehind(message);
        }
    }
}
