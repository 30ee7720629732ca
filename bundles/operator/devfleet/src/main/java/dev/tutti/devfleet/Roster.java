package dev.tutti.devfleet;

import dev.tutti.broker.Broker;
import dev.tutti.broker.BrokerFolder;
import dev.tutti.broker.BrokerSettings;
import dev.tutti.broker.LoopbackPort;
import dev.tutti.client.Home;
import dev.tutti.client.Locks;
import dev.tutti.client.enrolment.AgentFolder;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Card;
import dev.tutti.client.enrolment.Certificates;
import dev.tutti.identity.Address;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Labels;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A local fleet on disk: its keys, and a folder for each of its processes. */
final class Roster {

    /** What the fleet puts into the home. It is written first, so that a fleet that was half made can be removed. */
    public record Charter(Broker broker, String brokerRoot, List<String> organisations) {}

    private final Home home;
    private final Path folder;

    Roster(Home home) {
        this.home = home;
        this.folder = home.folder().toAbsolutePath().normalize().resolve("dev");
    }

    Path folder() {
        return folder;
    }

    boolean exists() {
        return Files.exists(charterFile());
    }

    Charter charter() throws IOException {
        if (!exists()) {
            throw new IOException("there is no local fleet: make one with `tutti dev up`");
        }
        return Json.read(Charter.class, charterFile());
    }

    /** Throws if making a fleet would touch anything that is already in the home. */
    void checkVacant(List<String> organisations) throws IOException {
        if (Files.exists(home.folder().resolve(Fleet.FILE))
                || !home.organisations().isEmpty()
                || !Disk.list(folder).isEmpty()
                || organisations.stream().map(home::folderOf).anyMatch(Files::exists)) {
            throw new IOException(home.folder()
                    + " already holds another fleet's files: set TUTTI_HOME to an empty folder for the local fleet");
        }
    }

    void create(Broker broker, List<String> organisations) throws IOException {
        Certified root = Certificates.root("broker");
        Disk.REAL.replace(
                charterFile(), Json.write(new Charter(broker, root.chain().get(0), organisations)));
        Map<String, String> roots = new HashMap<>();
        for (String organisation : organisations) {
            roots.put(organisation, home.found(organisation, "1").issuer().root());
        }
        String host = InetAddress.getLoopbackAddress().getHostAddress();
        List<Integer> ports = freePorts(4);
        List<String> urls = ports.stream()
                .map(port -> "mqtts://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port)
                .toList();
        var first = new BrokerFolder(node(1).folder());
        new BrokerSettings(host, ports.get(0), null, Certificates.broker(root, List.of(host))).writeTo(first.folder());
        new Fleet(urls.subList(0, 1), root.chain().get(0), roots).writeTo(first.folder());
        if (broker == Broker.MOSQUITTO_PAIR) {
            Disk.REAL.replace(first.folder().resolve(BrokerFolder.ROOT), Json.write(root));
            for (String organisation : organisations) {
                first.admit(List.of(Card.of(home, organisation)));
            }
            first.pair(node(2).folder(), urls.subList(1, 2), host, urls.subList(2, 4));
        }
        fleet().writeTo(home.folder());
    }

    private static List<Integer> freePorts(int count) throws IOException {
        Set<Integer> ports = new LinkedHashSet<>();
        while (ports.size() < count) {
            ports.add(LoopbackPort.free());
        }
        return List.copyOf(ports);
    }

    /** Makes the folder of an agent's next instance. */
    Instance enrol(Address address, Labels labels) throws IOException {
        int last = instances().stream()
                .filter(instance -> instance.address().equals(address))
                .mapToInt(Roster::number)
                .max()
                .orElse(0);
        var instance = new Instance(address, Integer.toString(last + 1));

        Path keys = home.authorityOf(address.organisation());
        Closeable lock = Locks.on(keys);
        try (lock) {
            Authority authority = Authority.open(keys);
            Credentials credentials = authority.enrol(instance, labels.values(), Authority.USUAL_LIFE);
            authority.save();
            home.learn(authority.directory(home.directories()));
            AgentFolder.write(agent(instance).folder(), credentials, labels, fleetOfNextInstance(), home.directories());
        }
        DevSettings.writeTo(agent(instance).folder(), charter().organisations());
        return instance;
    }

    List<Instance> instances() throws IOException {
        List<Instance> instances = new ArrayList<>();
        for (Path address : Disk.list(agents())) {
            Disk.list(address).stream()
                    .filter(own -> Files.exists(own.resolve(Credentials.FILE)))
                    .map(own -> new Instance(
                            Address.parse(address.getFileName().toString()),
                            own.getFileName().toString()))
                    .sorted(Comparator.comparingInt(Roster::number))
                    .forEach(instances::add);
        }
        return instances;
    }

    private static int number(Instance instance) {
        return Integer.parseInt(instance.name());
    }

    Fleet fleet() throws IOException {
        return Fleet.readFrom(node(1).folder());
    }

    /** Instances take turns at a pair's nodes, and the first is not at the operator's. */
    private Fleet fleetOfNextInstance() throws IOException {
        Fleet fleet = fleet();
        List<String> urls = new ArrayList<>(fleet.brokers());
        if (nodes().size() > 1 && instances().size() % 2 == 0) {
            Collections.reverse(urls);
        }
        return new Fleet(urls, fleet.brokerRoot(), fleet.organisations());
    }

    /** The broker, or both nodes of a pair. */
    List<Daemon> nodes() throws IOException {
        return charter().broker() == Broker.MOSQUITTO_PAIR ? List.of(node(1), node(2)) : List.of(node(1));
    }

    String urlOf(Daemon node) throws IOException {
        return fleet().brokers().get(nodes().indexOf(node));
    }

    private Daemon node(int number) {
        return new Daemon(folder.resolve(number == 1 ? "broker" : "broker-" + number));
    }

    Daemon agent(Instance instance) {
        return new Daemon(agents().resolve(instance.address().toString()).resolve(instance.name()));
    }

    /** Removes what the fleet made, and nothing else. The charter goes last, so that this can be tried again. */
    void remove() throws IOException {
        Charter charter = charter();
        for (String organisation : charter.organisations()) {
            home.remove(organisation);
        }
        Path fleetFile = home.folder().resolve(Fleet.FILE);
        if (Files.exists(fleetFile)
                && Fleet.readFrom(home.folder()).brokerRoot().equals(charter.brokerRoot())) {
            Files.delete(fleetFile);
        }
        Disk.REAL.delete(home.folder().resolve(Directories.FILE));
        Disk.REAL.delete(agents());
        for (Daemon node : nodes()) {
            Disk.REAL.delete(node.folder());
        }
        Disk.REAL.delete(folder);
    }

    private Path agents() {
        return folder.resolve("agents");
    }

    private Path charterFile() {
        return folder.resolve("charter.json");
    }
}
