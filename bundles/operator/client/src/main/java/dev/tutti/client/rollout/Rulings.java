package dev.tutti.client.rollout;

import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Clearance;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The highest ruling on one deployment, on the broker or on this machine, and the clearances that follow from it. */
final class Rulings {
    private final Session session;
    private final DeploymentId id;
    private final Disk disk;
    private final Path file;
    private final Map<Topic, Clearance> published = new LinkedHashMap<>();
    private @Nullable Ruling highest;
    private @Nullable Ruling saved;
    private long version;

    Rulings(Session session, DeploymentId id, Disk disk, Path folder) throws IOException {
        this.session = session;
        this.id = id;
        this.disk = disk;
        file = folder.resolve("rollout.json");
        know(onDisk());
        session.read(Topic.Kind.CLEARANCE, id, this::read);
        session.onConnect(published::clear);
        session.subscribe(Topic.filterOfSent(session.self().address(), Topic.Kind.CLEARANCE, id + "/#"));
    }

    private @Nullable Ruling onDisk() throws IOException {
        return Files.exists(file) ? Json.read(Ruling.class, file) : null;
    }

    private void read(Topic topic, Message message) throws IOException {

        if (topic.to().equals(session.self().address())) {
            Letter letter = session.keyring().open(message);
            if (!letter.signer().mayDeploy(id)) {
                throw new IOException(letter.signer().name() + " may not deploy that");
            }
            know(letter.read(Ruling.class));
        }
        published.put(topic, Clearance.ofKey(topic.key()));
    }

    void know(@Nullable Ruling ruling) {
        if (ruling != null && (highest == null || ruling.beats(highest))) {
            highest = ruling;
            version++;
        }
    }

    long version() {
        return version;
    }

    Ruling on(long revision) {
        return highest != null && highest.revision() == revision ? highest : Ruling.none(revision);
    }

    /** The operators' copy goes first, and is read back with any rival's, so that agents are told only the winner. */
    void publish(long revision, List<String> agents) throws IOException, InterruptedException {
        for (Ruling ruling = on(revision); ruling.sequence() > 0; ruling = on(revision)) {
            save(ruling);
            if (send(ruling, List.of(session.self().address()))) {
                session.readBack(Topic.filterOfSent(session.self().address(), Topic.Kind.CLEARANCE, id + "/#"));
            }
            if (ruling.equals(on(revision))) {
                send(
                        ruling,
                        agents.stream()
                                .map(id::addressOf)
                                .filter(agent -> session.keyring().keyOf(agent) != null)
                                .toList());
                clearBelow(ruling.clearanceFor(""));
                return;
            }
        }
    }

    private void save(Ruling ruling) throws IOException {
        if (!ruling.equals(saved)) {
            // Another command on this machine may be further on.
            Ruling there = onDisk();
            know(there);
            if (there == null || ruling.beats(there)) {
                Files.createDirectories(file.resolveSibling(""));
                disk.replace(file, Json.write(ruling));
            }
            saved = ruling;
        }
    }

    /** Returns whether any of them lacked it. */
    private boolean send(Ruling ruling, List<Address> recipients) throws IOException, InterruptedException {
        Clearance step = ruling.clearanceFor("");
        Set<Address> served = published.entrySet().stream()
                .filter(each -> each.getValue().compareTo(step) >= 0)
                .map(each -> each.getKey().to())
                .collect(Collectors.toSet());
        List<Letter> letters = recipients.stream()
                .filter(to -> !served.contains(to))
                .map(to -> session.letter(
                        to,
                        Instance.ALL,
                        Topic.Kind.CLEARANCE,
                        step.key(id),
                        to.isAgent() ? ruling.clearanceFor(id.nameOf(to)) : ruling))
                .toList();
        Connection used = session.connection();
        session.publish(letters.stream()
                .<Session.Outgoing>map(letter -> () -> session.retained(letter))
                .toList());
        // After a reconnect, only the broker can say what it has.
        if (Objects.equals(used, session.connection())) {
            letters.forEach(letter -> published.put(letter.topic(), step));
        }
        return !letters.isEmpty();
    }

    private void clearBelow(Clearance step) throws IOException, InterruptedException {
        List<Session.Outgoing> messages = new ArrayList<>();
        published.forEach((topic, clearance) -> {
            if (clearance.compareTo(step) < 0) {
                messages.add(() -> Message.clearing(topic.toString()));
            }
        });
        published.values().removeIf(clearance -> clearance.compareTo(step) < 0);
        session.publish(messages);
    }
}
