package dev.tutti.protocol.content;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Chunks in a folder, by digest. They are checked when read, so writing them needs no sync. */
public final class ChunkStore {
    /** Keeps a head small, whatever the size of what it names. */
    private static final int MOST_LISTED = 16;

    /** In bytes. A list is held in memory, and a few chunks could unfold into one of any length. */
    private static final int LONGEST_LIST = 8 << 20;

    /** Writes a stream of any size. */
    public interface Source {
        void writeTo(OutputStream out) throws IOException;
    }

    private final Disk disk;
    private final Path folder;
    private final Set<String> unsynced = new LinkedHashSet<>();

    public ChunkStore(Disk disk, Path folder) {
        this.disk = disk;
        this.folder = folder;
    }

    public Content add(Source source) throws IOException {
        var content = new Content(cut(source), 0);
        while (content.chunks().size() > MOST_LISTED) {
            byte[] list = String.join("\n", content.chunks()).getBytes(US_ASCII);
            content = new Content(cut(out -> out.write(list)), content.depth() + 1);
        }
        return content;
    }

    private List<String> cut(Source source) throws IOException {
        var chunker = new Chunker(this::put);
        source.writeTo(chunker);
        return chunker.finish();
    }

    /** Keeps those of a stream's chunks that are wanted, so that they need not be fetched. */
    public void salvage(Source source, Set<String> wanted) throws IOException {
        var chunker = new Chunker(chunk -> wanted.contains(Digests.of(chunk)) ? put(chunk) : "");
        source.writeTo(chunker);
        chunker.finish();
    }

    /** The bytes that are free on its disk, once it holds any chunk. */
    public long room() {
        return folder.toFile().getUsableSpace();
    }

    public String put(byte[] chunk) throws IOException {
        String digest = Digests.of(chunk);
        if (!has(digest) || !Arrays.equals(Files.readAllBytes(file(digest)), chunk)) {
            disk.write(file(digest), chunk);
            unsynced.add(digest);
        }
        return digest;
    }

    /** For the one who has the only copy: makes what has been put here outlast a power cut. */
    public void makeSafe() throws IOException {
        for (String digest : unsynced) {
            if (has(digest)) {
                disk.append(file(digest), new byte[0]);
            }
        }
        unsynced.clear();
    }

    public boolean has(String digest) {
        return Files.exists(file(digest));
    }

    /** A damaged chunk is removed, and so counts as missing from then on. */
    public byte[] read(String digest) throws IOException {
        byte[] chunk = Files.readAllBytes(file(digest));
        if (!Digests.of(chunk).equals(digest)) {
            disk.delete(file(digest));
            throw new NoSuchFileException(file(digest).toString(), null, "the chunk was damaged");
        }
        return chunk;
    }

    /** Its chunks at every level, as far down as the lists at hand reach. */
    public Set<String> chunksOf(Content content) throws IOException {
        Set<String> all = new LinkedHashSet<>(content.chunks());
        try {
            for (Content level = content; level.depth() > 0; all.addAll(level.chunks())) {
                level = below(level);
            }
            return all;
        } catch (NoSuchFileException listNotAtHand) {
            return all;
        }
    }

    public Set<String> chunksOf(Collection<Content> contents) throws IOException {
        Set<String> all = new LinkedHashSet<>();
        for (Content content : contents) {
            all.addAll(chunksOf(content));
        }
        return all;
    }

    /** What to fetch next. Once these are here, more may turn out to be missing. */
    public List<String> missing(Content content) throws IOException {
        return chunksOf(content).stream().filter(digest -> !has(digest)).toList();
    }

    /** Reads one chunk at a time. A read throws {@link NoSuchFileException} at one that is missing or damaged. */
    public InputStream open(Content content) throws IOException {
        return content.depth() > 0
                ? open(below(content))
                : new Joined(content.chunks().iterator());
    }

    private Content below(Content content) throws IOException {
        byte[] list = new Joined(content.chunks().iterator()).readNBytes(LONGEST_LIST + 1);
        if (list.length > LONGEST_LIST) {
            throw new IOException("the content is over the limit of about 6 GB; give large artifacts by URL");
        }
        try {
            return new Content(
                    new String(list, US_ASCII).lines().map(Content::checkDigest).toList(), content.depth() - 1);
        } catch (IllegalArgumentException e) {
            throw new IOException("the content's list of chunks is not one", e);
        }
    }

    /** Removes every chunk that none of these uses. */
    public void keepOnly(Collection<Content> contents) throws IOException {
        Set<String> used = chunksOf(contents);
        for (Path file : Disk.list(folder)) {
            if (!used.contains(String.valueOf(file.getFileName()))) {
                disk.delete(file);
            }
        }
        unsynced.retainAll(used);
    }

    private Path file(String digest) {
        return folder.resolve(Content.checkDigest(digest));
    }

    private final class Joined extends InputStream {
        private final Iterator<String> digests;
        private InputStream current = InputStream.nullInputStream();

        Joined(Iterator<String> digests) {
            this.digests = digests;
        }

        private InputStream source() throws IOException {
            while (current.available() == 0 && digests.hasNext()) {
                current = new ByteArrayInputStream(ChunkStore.this.read(digests.next()));
            }
            return current;
        }

        @Override
        public int read() throws IOException {
            return source().read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return source().read(bytes, offset, length);
        }
    }
}
