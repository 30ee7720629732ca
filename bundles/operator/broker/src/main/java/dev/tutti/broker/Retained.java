package dev.tutti.broker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import dev.tutti.storage.UnknownFormatException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UTFDataFormatException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The retained messages, one a file: format, topic, writer, checksum, payload. Each is replaced in one step, so a killed broker
 * loses none. They are not synced: a power cut may take the newest, which their senders publish again.
 */
final class Retained {
    /** So that the quota also caps the number of files, and the memory for their topics. */
    private static final long LEAST_COST = 16 << 10;

    /** What a message counts for, against the quota of the organisation that has written it. */
    private record Charge(String organisation, long cost) {
        static Charge of(String organisation, long fileSize) {
            return new Charge(organisation, Math.max(LEAST_COST, fileSize));
        }
    }

    private final Path folder;
    private final long quota;
    private final NavigableMap<String, Charge> topics = new TreeMap<>();
    private final Map<String, Long> used = new HashMap<>();

    Retained(Path folder, long quota) throws IOException {
        this.folder = folder;
        this.quota = quota;
        Files.deleteIfExists(draft());
        for (Path file : Disk.list(folder)) {
            try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 512))) {
                String topic = readTopic(in);
                if (file.equals(fileOf(topic))) {
                    charge(topic, Charge.of(in.readUTF(), Files.size(file)));
                    continue;
                }
            } catch (EOFException | UTFDataFormatException torn) {
                // Removed below.
            }
            Files.delete(file);
        }
    }

    /**
     * Keeps the message in place of the one before it, and returns whether its writer's quota had room. An empty
     * payload clears the topic.
     */
    synchronized boolean put(Message message, String organisation) throws IOException {
        if (message.payload().length == 0) {
            remove(message.topic());
            return true;
        }
        var bytes = new ByteArrayOutputStream(message.payload().length + 256);
        var out = new DataOutputStream(bytes);
        out.writeInt(Json.FORMAT);
        out.writeUTF(message.topic());
        out.writeUTF(organisation);
        out.writeLong(checksum(message.payload()));
        out.write(message.payload());
        Charge charge = Charge.of(organisation, bytes.size());
        Charge before = topics.get(message.topic());
        long more = charge.cost() - (before != null && before.organisation().equals(organisation) ? before.cost() : 0);
        if (more > 0 && used.getOrDefault(organisation, 0L) + more > quota) {
            return false;
        }
        Disk.REAL.write(draft(), bytes.toByteArray());
        Files.move(draft(), fileOf(message.topic()), StandardCopyOption.ATOMIC_MOVE);
        charge(message.topic(), charge);
        return true;
    }

    private void charge(String topic, Charge charge) {
        refund(topics.put(topic, charge));
        used.merge(charge.organisation(), charge.cost(), Long::sum);
    }

    private void refund(@Nullable Charge charge) {
        if (charge != null) {
            used.merge(charge.organisation(), -charge.cost(), Long::sum);
        }
    }

    synchronized List<Replay.Kept> matching(String filter) {
        String prefix = filter.split("/?[+#]", 2)[0];
        return topics.tailMap(prefix).keySet().stream()
                .takeWhile(candidate -> candidate.startsWith(prefix))
                .filter(candidate -> Rules.covers(filter, candidate))
                .<Replay.Kept>map(topic -> () -> read(topic))
                .toList();
    }

    private synchronized Optional<Message> read(String topic) throws IOException {
        try (var in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(fileOf(topic))))) {
            readTopic(in);
            in.readUTF();
            long checksum = in.readLong();
            byte[] payload = in.readAllBytes();
            if (checksum == checksum(payload) && payload.length > 0) {
                return Optional.of(new Message(topic, payload, true));
            }
        } catch (EOFException | UTFDataFormatException | NoSuchFileException torn) {
            // Removed below.
        }
        remove(topic);
        return Optional.empty();
    }

    private static String readTopic(DataInputStream in) throws IOException {
        int format = in.readInt();
        if (format == 0) {
            throw new EOFException("the file's blocks were never written");
        }
        UnknownFormatException.check(format);
        return in.readUTF();
    }

    private void remove(String topic) throws IOException {
        Files.deleteIfExists(fileOf(topic));
        refund(topics.remove(topic));
    }

    private Path fileOf(String topic) {
        return folder.resolve(Digests.of(topic.getBytes(UTF_8)));
    }

    private Path draft() {
        return folder.resolve("draft");
    }

    private static long checksum(byte[] payload) {
        var crc = new CRC32C();
        crc.update(payload);
        return crc.getValue();
    }
}
