package dev.tutti.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Bookmark;
import dev.tutti.protocol.Envelopes;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.Segment;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Directory;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.protocol.trust.SignedDirectory;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps the rules on who opens what, without the mathematics, which would take nearly all of a run's time. */
record PlainEnvelopes(Credentials credentials, Fault fault) implements Envelopes {
    private static final Fleet FLEET = new Fleet(List.of("mqtts://broker"), "", Map.of());
    /** Everyone has it already, and so nobody verifies it. */
    private static final SignedDirectory DIRECTORY = new SignedDirectory(
            "issuer",
            "the directory",
            new Directory(
                    "org",
                    1,
                    Stream.of("a", "b", "c", "operators")
                            .collect(Collectors.toMap(name -> name, name -> new Directory.Epoch(1, name + "@org"))),
                    List.of(),
                    0,
                    List.of(),
                    ""));

    static Keyring keyringOf(Instance instance, Fault fault, Disk disk, Path folder) {
        var credentials = new Credentials(
                instance.toString(),
                new Certified(new Keys("", ""), List.of()),
                List.of(),
                new Keys(instance.toString(), ""),
                List.of(new Keys(instance.address().toString(), "")));
        var store = new Keyring.Store(
                disk, folder.resolve(Directories.FILE), folder.resolve(Keyring.GRANT_FILE), line -> {});
        try {
            return new Keyring(
                    credentials, FLEET, Directories.NONE.with(DIRECTORY), own -> new PlainEnvelopes(own, fault), store);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The events of a gateway's chain, as the broker has it. */
    static List<Event> trailOf(Instance writer, Collection<Message> retained) {
        Keyring reader = keyringOf(
                new Instance(writer.address().operators(), "reader"), Fault.NONE, Disk.REAL, Path.of("/nowhere"));
        List<Event> events = new ArrayList<>();
        String digest = "";
        try {
            Map<Long, Letter> letters = new TreeMap<>();
            for (Message message : retained) {
                if (message.topic().contains("/audit/")
                        && Bookmark.in(message) == null
                        && Topic.parse(message.topic()).from().equals(writer)) {
                    Letter letter = reader.open(message);
                    Violation.unless(
                            letters.put(letter.read(Segment.class).number(), letter) == null,
                            () -> "audit: " + writer + " has two chains");
                }
            }
            for (Letter letter : letters.values()) {
                Segment segment = letter.read(Segment.class);
                Violation.unless(
                        segment.previous().equals(digest),
                        () -> "audit: the chain of " + writer + " breaks at " + segment.number());
                events.addAll(segment.events());
                digest = Digests.of(letter.body());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return events;
    }

    @Override
    public Identity identity() {
        return identityOf(credentials.instance());
    }

    @Override
    public Identity colleagueBehind(Message message) {
        return identityOf(Topic.parse(message.topic()).from());
    }

    private static Identity identityOf(Instance instance) {
        boolean person = instance.address().isOperators();
        return new Identity(
                instance.toString(),
                instance.toString(),
                "issuer",
                Long.MAX_VALUE,
                person ? instance.name() : "",
                person ? List.of(Role.ADMIN.toString()) : List.of(),
                List.of());
    }

    @Override
    public byte[] seal(Letter letter, String recipientKey) {
        Violation.unless(letter.topic().from().equals(credentials.instance()), () -> "nobody writes as another");
        var envelope = new ByteArrayOutputStream();
        envelope.writeBytes((recipientKey + " " + letter.stamp().incarnation() + " "
                        + letter.stamp().sequence() + "\n")
                .getBytes(UTF_8));
        envelope.writeBytes(letter.body());
        return envelope.toByteArray();
    }

    @Override
    public Letter open(Message message) throws IOException {
        byte[] payload = message.payload();
        int end = 0;
        while (payload[end] != '\n') {
            end++;
        }
        String[] header = new String(payload, 0, end, UTF_8).split(" ", -1);
        Violation.unless(
                header[0].equals(credentials.own().publicKey())
                        || header[0].equals(credentials.instance().address().toString()),
                () -> message.topic() + " is sealed to " + header[0]);
        var stamp = new Stamp(header[1], Long.parseLong(header[2]));
        Topic topic = Topic.parse(message.topic());
        Letter letter = fault.applyTo(new Letter(topic, stamp, Arrays.copyOfRange(payload, end + 1, payload.length)));
        return new Letter(topic, letter.stamp(), letter.body(), identityOf(topic.from()));
    }
}
