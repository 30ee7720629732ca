package dev.tutti.protocol;

import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Names;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.Segment;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One writer's chain of segments for one organisation's operators. The newest are kept, signed and sealed, a file each.
 * They take turns on as many topics, so the broker keeps no more than the writer does.
 *
 * <p>A store that has been set back, copied or damaged would sign a second past, and overwrite the first on the broker.
 * So it branches: the numbers go on under a new name, and the first segment says where it comes from.
 */
public final class Chronicle {
    /**
     * A segment on disk.
     *
     * @param mark see {@link #mark}
     * @param envelope in base64
     */
    public record Stored(String chain, String digest, long mark, String envelope) {}

    private final Disk disk;
    private final Path folder;
    private final Instance writer;
    private final Address readers;
    private final int kept;
    private final Supplier<String> names;
    private String name = "";
    private boolean mustBranch;
    private String digest = "";
    private long last;
    private long mark;

    /** Goes on with the chain that is in the folder, or else begins one. {@code names} makes new ones. */
    public Chronicle(Disk disk, Path folder, Instance writer, Address readers, int kept, Supplier<String> names)
            throws IOException {
        this.disk = disk;
        this.folder = folder;
        this.writer = writer;
        this.readers = readers;
        this.kept = kept;
        this.names = names;
        NavigableSet<Long> numbers = numbers();
        last = numbers.isEmpty() ? 0 : numbers.last();
        for (long number : numbers.descendingSet()) {
            Stored stored = read(number);
            if (stored != null) {
                name = stored.chain();
                mustBranch = number < last;
                digest = mustBranch ? "" : stored.digest();
                mark = stored.mark();
                break;
            }
        }
        name = name.isEmpty() ? names.get() : name;
    }

    public String name() {
        return name;
    }

    /** The number of the newest segment; 0 for none. */
    public long last() {
        return last;
    }

    /** What the writer has noted with the newest segment, to know after a crash how far it had come. */
    public long mark() {
        return mark;
    }

    /** Takes note of how far the broker has the chain. */
    public void heardOf(long sent) {
        mustBranch |= sent > last;
    }

    /** Whether the next segment begins a branch. */
    public boolean mustBranch() {
        return mustBranch;
    }

    /** Returns once the segment is safe. Throws {@link IllegalArgumentException} if nothing can be sealed to the key. */
    public void append(List<Event> events, long newMark, Envelopes envelopes, String readersKey) throws IOException {
        long number = last + 1;
        String chain = mustBranch ? names.get() : name;
        var segment = new Segment(number, digest, mustBranch ? name : "", oldestAt(number), events);
        var letter = new Letter(topicOf(chain, number), Stamp.NONE, segment);
        String envelope = Base64.getEncoder().encodeToString(envelopes.seal(letter, readersKey));
        var stored = new Stored(chain, Digests.of(letter.body()), newMark, envelope);
        disk.replace(fileOf(number), Json.write(stored));
        name = chain;
        mustBranch = false;
        last = number;
        digest = stored.digest();
        mark = newMark;
        for (long dropped : number > kept ? numbers().headSet(oldestAt(number)) : Set.<Long>of()) {
            disk.delete(fileOf(dropped));
        }
    }

    /** What a broker lacks that has the chain up to there, with the bookmark last. */
    public List<Message> after(long sent) {
        List<Message> messages = new ArrayList<>();
        if (sent < last) {
            for (long number = Math.max(sent + 1, oldestAt(last)); number <= last; number++) {
                Stored stored = read(number);
                if (stored != null) {
                    messages.add(new Message(
                            topicOf(stored.chain(), number).toString(),
                            Base64.getDecoder().decode(stored.envelope()),
                            true));
                }
            }
            messages.add(new Bookmark(readers, writer, name, last).message());
        }
        return messages;
    }

    private long oldestAt(long number) {
        return Math.max(1, number - kept + 1);
    }

    private Topic topicOf(String chain, long number) {
        return new Topic(readers, Instance.ALL, writer, Topic.Kind.AUDIT, chain + "/" + number % kept);
    }

    /** Null if it is lost, damaged or of another format, which readers will see. It must not stop the writer. */
    private @Nullable Stored read(long number) {
        try {
            Stored stored = Json.read(Stored.class, fileOf(number));
            Names.check("chain", stored.chain());
            Base64.getDecoder().decode(stored.envelope());
            return Objects.isNull(stored.digest()) ? null : stored;

        } catch (IOException | RuntimeException damaged) {
            return null;
        }
    }

    private NavigableSet<Long> numbers() throws IOException {
        NavigableSet<Long> numbers = new TreeSet<>();
        for (Path file : Disk.list(folder)) {
            String text = String.valueOf(file.getFileName());
            if (text.matches("[1-9]\\d{0,17}")) {
                numbers.add(Long.valueOf(text));
            }
        }
        return numbers;
    }

    private Path fileOf(long number) {
        return folder.resolve(Long.toString(number));
    }
}
