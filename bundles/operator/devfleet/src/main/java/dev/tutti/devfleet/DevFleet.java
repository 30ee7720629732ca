package dev.tutti.devfleet;

import static java.util.stream.Collectors.joining;

import dev.tutti.broker.Broker;
import dev.tutti.client.Home;
import dev.tutti.identity.Address;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Labels;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A broker and agents as real processes on this machine, which keep running after the caller has gone. A mistake of the
 * user's is an {@link IllegalArgumentException} or {@link IOException} whose message says how to mend it.
 */
public final class DevFleet {
    /** The organisation of an agent that is named without one. */
    public static final String ORGANISATION = "dev";

    private static final Duration GRACE = Duration.ofSeconds(20);

    private final Home home;
    private final Path installation;
    private final Roster roster;

    /** The installation holds {@code agent/bin/tutti-agent} and {@code broker/*.jar}. */
    public DevFleet(Home home, Path installation) {
        this.home = home;
        this.installation = installation.toAbsolutePath();
        this.roster = new Roster(home);
    }

    /** Makes and starts a fleet with one instance for each name. Returns them once the broker accepts connections. */
    public List<Instance> up(List<String> agents, Broker broker) throws IOException {
        List<Address> addresses = agents.stream().map(DevFleet::agentAddress).toList();
        List<String> organisations = Stream.concat(
                        Stream.of(ORGANISATION), addresses.stream().map(Address::organisation))
                .distinct()
                .toList();
        return locked(() -> {
            if (roster.exists()) {
                throw new IOException(
                        running(daemons()).isEmpty()
                                ? "a local fleet exists but is not running: bring it back with `tutti dev start`, or remove it with `tutti dev down`"
                                : "a local fleet is already up: add to it with `tutti dev add`, or remove it with `tutti dev down`");
            }
            roster.checkVacant(organisations);
            try {
                roster.create(broker, organisations);
                List<Daemon> starting = startNodes(roster.nodes());
                List<Instance> instances = new ArrayList<>();
                for (Address address : addresses) {
                    instances.add(roster.enrol(address, new Labels(Map.of())));
                }
                return startAgents(instances, starting);
            } catch (IOException | RuntimeException e) {
                undo(e);
                throw e;
            }
        });
    }

    private void undo(Exception cause) {
        // An interrupt may be the cause, and would cut this short too.
        boolean interrupted = Thread.interrupted();
        try {
            dismantle();
        } catch (IOException e) {
            cause.addSuppressed(e);
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Starts one more instance of an agent, which may be a new one. */
    public List<Instance> add(String name, Map<String, String> labels) throws IOException {
        Address address = agentAddress(name);
        return locked(() -> {
            if (!roster.charter().organisations().contains(address.organisation())) {
                throw new IllegalArgumentException("the local fleet has no organisation '" + address.organisation()
                        + "': run `tutti dev down`, then name " + address + " in `tutti dev up --agents`");
            }
            return startAgents(List.of(roster.enrol(address, new Labels(labels))), List.of());
        });
    }

    /** Ends the broker, an instance, or all instances of an agent. Workloads keep running. */
    public void stop(String name) throws IOException {
        locked(() -> {
            List<Instance> instances = named(name);
            Pid.end(running(instances.isEmpty() ? nodesNamed(name) : agents(instances)), GRACE);
            return instances;
        });
    }

    /** Starts the broker, an instance, or all instances of an agent. Returns the instances that were not running. */
    public List<Instance> start(String name) throws IOException {
        return locked(() -> startAgents(named(name), startNodes(nodesNamed(name))));
    }

    /** Starts whatever is not running, and returns the instances among that. */
    public List<Instance> startAll() throws IOException {
        return locked(() -> startAgents(roster.instances(), startNodes(roster.nodes())));
    }

    /** Ends the fleet with its workloads, and removes its files and identities. Does nothing if there is no fleet. */
    public void down() throws IOException {
        if (roster.exists()) {
            locked(this::dismantle);
        }
    }

    /** The instances by address and number, then the broker; nothing if there is no fleet. */
    public List<Member> ps() throws IOException {
        List<Member> members = new ArrayList<>();
        if (roster.exists()) {
            for (Instance instance : roster.instances()) {
                members.add(member(instance.address().toString(), instance.name(), roster.agent(instance), null));
            }
            List<Daemon> nodes = roster.nodes();
            for (Daemon node : nodes) {
                String number = nodes.size() == 1 ? null : Integer.toString(nodes.indexOf(node) + 1);
                members.add(member(Member.BROKER, number, node, roster.urlOf(node)));
            }
        }
        return members;
    }

    /** The last lines that a member has printed. */
    public String lastOutput(Member member) throws IOException {
        return new Daemon(member.dir()).lastOutput();
    }

    private static Member member(String name, @Nullable String instance, Daemon daemon, @Nullable String url)
            throws IOException {
        return new Member(name, instance, daemon.running().map(Pid::number).orElse(null), daemon.folder(), url);
    }

    private static Address agentAddress(String name) {
        Address address = Address.parse(name, ORGANISATION);
        if (!address.isAgent() || address.name().equals(Member.BROKER)) {
            throw new IllegalArgumentException("'" + address.name() + "' is reserved: give the agent another name");
        }
        return address;
    }

    /** The instances that a name stands for, which for the broker is none. */
    private List<Instance> named(String name) throws IOException {
        roster.charter();
        String full = name.contains("@") ? name : name + "@" + ORGANISATION;
        List<Instance> all = roster.instances();
        List<Instance> named = all.stream()
                .filter(instance -> full.equals(instance.toString())
                        || full.equals(instance.address().toString()))
                .toList();
        if (named.isEmpty() && nodesNamed(name).isEmpty()) {
            throw new IllegalArgumentException("the local fleet has no '" + name + "': it has "
                    + all.stream().map(instance -> instance + ", ").collect(joining())
                    + (roster.nodes().size() == 1 ? Member.BROKER : "broker/1, broker/2"));
        }
        return named;
    }

    /** {@code broker} stands for both nodes of a pair, and {@code broker/2} for one. */
    private List<Daemon> nodesNamed(String name) throws IOException {
        List<Daemon> nodes = roster.nodes();
        return nodes.stream()
                .filter(node -> name.equals(Member.BROKER)
                        || (nodes.size() > 1 && name.equals(Member.BROKER + "/" + (nodes.indexOf(node) + 1))))
                .toList();
    }

    /** Starts those that are not running, and returns those that are yet to be waited for. */
    private List<Daemon> startNodes(List<Daemon> nodes) throws IOException {
        Broker kind = roster.charter().broker();
        List<Daemon> starting = new ArrayList<>();
        for (Daemon node : nodes) {
            if (node.running().isEmpty()) {
                node.start(kind.command(
                        node.folder(), installation.resolve("broker") + "/*", installation.resolve("bin/tutti")));
                // The second node is to find the first, and each agent the node that it prefers.
                if (kind == Broker.MOSQUITTO_PAIR) {
                    await(node);
                } else {
                    starting.add(node);
                }
            }
        }
        return starting;
    }

    private void await(Daemon node) throws IOException {
        Readiness.await(
                node,
                URI.create(roster.urlOf(node)),
                roster.fleet(),
                Credentials.readFrom(home.folderOf(ORGANISATION)));
    }

    /** Starts those that are not running, and returns them. They need not wait for a broker that is starting. */
    private List<Instance> startAgents(List<Instance> instances, List<Daemon> startingNodes) throws IOException {
        Path program = installation.resolve("agent/bin/tutti-agent");
        List<Instance> started = new ArrayList<>();
        for (Instance instance : instances) {
            Daemon agent = roster.agent(instance);
            if (agent.running().isEmpty()) {
                if (!Files.isExecutable(program)) {
                    throw new IOException("cannot run " + program + ": build or install Tutti again");
                }
                agent.start(List.of(program.toString(), "run", agent.folder().toString()));
                started.add(instance);
            }
        }
        for (Daemon node : startingNodes) {
            await(node);
        }
        return started;
    }

    /** Returns whether there was a fleet. */
    private boolean dismantle() throws IOException {
        if (!roster.exists()) {
            return false;
        }
        // Agents go before their workloads, which they would restart.
        Pid.end(running(daemons()), GRACE);
        Workloads.endAllUnder(roster.folder());
        roster.remove();
        return true;
    }

    private List<Daemon> daemons() throws IOException {
        return Stream.concat(agents(roster.instances()).stream(), roster.nodes().stream())
                .toList();
    }

    private List<Daemon> agents(List<Instance> instances) {
        return instances.stream().map(roster::agent).toList();
    }

    private static List<Pid> running(List<Daemon> daemons) throws IOException {
        List<Pid> running = new ArrayList<>();
        for (Daemon daemon : daemons) {
            daemon.running().ifPresent(running::add);
        }
        return running;
    }

    private interface Change<T> {
        T make() throws IOException;
    }

    private <T> T locked(Change<T> change) throws IOException {
        // A file lock keeps out other processes only.
        synchronized (DevFleet.class) {
            Path lock = home.folder().resolve("dev.lock");
            Disk.REAL.write(lock, new byte[0]);
            try (FileChannel file = FileChannel.open(lock, StandardOpenOption.WRITE)) {
                file.lock();
                return change.make();
            }
        }
    }
}
