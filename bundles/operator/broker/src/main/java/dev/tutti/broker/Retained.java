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
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.zip.CRC32C;

/**
 * The retained messages, one a file: format, topic, checksum, payload. Each is replaced in one step, so a killed broker
 * loses none. They are not synced: a power cut may take the newest, which their senders publish again.
 */
final class Retained {
    private final Path folder;
    private final NavigableSet<String> topics = new TreeSet<>();

    Retained(Path folder) throws IOException {
        this.folder = folder;
        Files.deleteIfExists(draft());
        for (Path file : Disk.list(folder)) {
            try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 512))) {
                String topic = readTopic(in);
                if (file.equals(fileOf(topic))) {
                    topics.add(topic);
                    continue;
                }
            } catch (EOFException | UTFDataFormatException torn) {
                // Removed below.
            }
            Files.delete(file);
        }
    }

    /** Keeps the message in place of the one before it. An empty payload clears the topic. */
    void put(Message message) throws IOException {
        if (message.payload().length == 0) {
            remove(message.topic());
            return;
        }
        var bytes = new ByteArrayOutputStream(message.payload().length + 256);
        var out = new DataOutputStream(bytes);
        out.writeInt(Json.FORMAT);
        out.writeUTF(message.topic());
        out.writeLong(checksum(message.payload()));
        out.write(message.payload());
        Disk.REAL.write(draft(), bytes.toByteArray());
        Files.move(draft(), fileOf(message.topic()), StandardCopyOption.ATOMIC_MOVE);
        topics.add(message.topic());
    }

    List<Message> matching(String filter) throws IOException {
        String prefix = filter.split("/?[+#]", 2)[0];
        List<Message> messages = new ArrayList<>();
        for (String topic : topics.tailSet(prefix).stream()
                .takeWhile(candidate -> candidate.startsWith(prefix))
                .filter(candidate -> Rules.covers(filter, candidate))
                .toList()) {
            read(topic).ifPresent(messages::add);
        }
        return messages;
    }

    private Optional<Message> read(String topic) throws IOException {
        try (var in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(fileOf(topic))))) {
            readTopic(in);
            long checksum = in.readLong();
            byte[] payload = in.readAllBytes();
            if (checksum == checksum(payload) && payload.length > 0) {
                return Optional.of(new Message(topic, payload, true));
            }
        } catch (EOFException | NoSuchFileException torn) {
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
        topics.remove(topic);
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
