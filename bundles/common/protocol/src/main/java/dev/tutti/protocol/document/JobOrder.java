package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Names;
import dev.tutti.protocol.content.ChunkTopics;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.content.Parcel;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A command for the instances of one agent to run once. An approval is for its {@link #digest}.
 *
 * @param id as {@code name@owner}
 * @param instance the only one that it is for, or {@link Instance#ALL}
 * @param selector an LDAP filter on an instance's facts, or nothing
 * @param author the person who has submitted it
 * @param writer the instance at which they did so, on whose topics its chunks are
 * @param issued in milliseconds since the epoch, as is {@code expires}, after which no instance starts it
 * @param preview the small ones of its files once more, for those who approve it
 * @param demands the approvals that the policies of its owner ask for, at an agent of that organisation
 */
public record JobOrder(
        String id,
        String agent,
        String instance,
        String selector,
        String author,
        String writer,
        long issued,
        long expires,
        String salt,
        Task task,
        Content preview,
        List<Demand> demands) {
    public static final Duration LONGEST_WAIT = Duration.ofDays(30);
    public static final Duration LONGEST_RUN = Duration.ofDays(7);

    /** How long results are kept if nobody cleans them away. */
    public static final Duration KEPT_FOR = Duration.ofDays(7);

    public static final long CLOCK_TOLERANCE = 300_000;

    /** Of one organisation at one agent, which holds them in memory: so many, of so many bytes each and in all. */
    public static final int MOST_OPEN = 100;

    public static final int LARGEST = 128 << 10;
    public static final int MOST_OPEN_BYTES = 1 << 20;

    private static final long LARGEST_PREVIEWED = 1 << 20;
    private static final long LARGEST_PREVIEW = 8 << 20;

    /**
     * What is run.
     *
     * @param secrets the names of the gateway's secrets, by the variables that get them
     * @param put the files that its folder holds at first
     * @param get the files and folders in there that are sent back
     * @param timeout in seconds
     */
    public record Task(
            List<String> command,
            Map<String, String> environment,
            Map<String, String> secrets,
            Parcel put,
            List<String> get,
            long timeout) {
        public Task {
            command = List.copyOf(command);
            environment = new TreeMap<>(Map.copyOf(environment));
            secrets = new TreeMap<>(Map.copyOf(secrets));
            requireNonNull(put);
            get = get.stream().map(Parcel::checkPath).toList();
            secrets.values().forEach(name -> Names.check("secret", name));
            Stream.concat(environment.keySet().stream(), secrets.keySet().stream())
                    .forEach(Task::checkVariable);
            if (command.isEmpty() || command.get(0).isEmpty() || command.get(0).startsWith("-")) {
                throw new IllegalArgumentException("the command has to begin with a program, as in -- uname -a");
            } else if (timeout < 1 || timeout > LONGEST_RUN.toSeconds()) {
                throw new IllegalArgumentException("a job may run for 1s to " + LONGEST_RUN.toDays() + "d");
            }
        }

        private static void checkVariable(String name) {
            if (!name.matches("(?!(?i:TUTTI_))[A-Za-z_]\\w*")) {
                throw new IllegalArgumentException(
                        "'" + name
                                + "' cannot be set: a variable's name has letters, digits and '_', and does not begin with TUTTI_");
            }
        }

        /** Whether a file is one of those that are sent back. */
        public boolean gets(String path) {
            return get.stream().anyMatch(wanted -> (path + "/").startsWith(wanted + "/"));
        }

        /** The files that a preview holds. */
        public List<Parcel.Item> previewed() {
            List<Parcel.Item> small = new ArrayList<>();
            long room = LARGEST_PREVIEW;
            for (Parcel.Item item : put.items()) {
                if (item.size() <= Math.min(room, LARGEST_PREVIEWED)) {
                    small.add(item);
                    room -= item.size();
                }
            }
            return small;
        }
    }

    public JobOrder {
        DeploymentId.parse(id, "");
        Address.parse(agent);
        Stream.of(instance, writer, author).forEach(name -> Names.check("instance", name));
        Stream.of(selector, salt, task, preview).forEach(Objects::requireNonNull);
        demands = List.copyOf(demands);
        if (issued < 0 || expires <= issued || expires - issued > LONGEST_WAIT.toMillis()) {
            throw new IllegalArgumentException("a job may expire after 1s to " + LONGEST_WAIT.toDays() + "d");
        }
    }

    /** A job is named, and its chunks are found, as a deployment's are. */
    public DeploymentId name() {
        return DeploymentId.parse(id, "");
    }

    public Address address() {
        return Address.parse(agent);
    }

    public Address owners() {
        return Address.operatorsOf(name().owner());
    }

    /** The operators of its owner and those of its agent, who may be the same. */
    public List<Address> readers() {
        return Stream.of(owners(), address().operators()).distinct().toList();
    }

    public boolean isAbroad() {
        return readers().size() > 1;
    }

    public String digest() {
        return Digests.of(Json.write(this));
    }

    /** When the last instance to start it has had to end it. */
    public long over() {
        return expires + task.timeout() * 1000 + CLOCK_TOLERANCE;
    }

    /** Where an address finds what its owner has sent. */
    public ChunkTopics inbound(Address to) {
        return new ChunkTopics(to, name(), salt);
    }

    /** Where operators find what an instance has sent back. */
    public ChunkTopics outbound(Address to, Instance from) {
        return new ChunkTopics(to, name(), salt + from);
    }

    /** As much of it as it takes to call it off. */
    public JobOrder husk() {
        var nothing = new Task(List.of("false"), Map.of(), Map.of(), Parcel.EMPTY, List.of(), task.timeout());
        return new JobOrder(
                id,
                agent,
                instance,
                "",
                author,
                writer,
                issued,
                expires,
                salt,
                nothing,
                Parcel.EMPTY.content(),
                List.of());
    }
}
