package dev.tutti.client.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.RefusedException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Map;

/** Writes the ustar format. */
final class Tar {
    private static final int BLOCK = 512;
    private static final int LONGEST_NAME = 100;

    private static final int MODE = 100;
    private static final int OWNER = 108;
    private static final int GROUP = 116;
    private static final int SIZE = 124;
    private static final int TIME = 136;
    private static final int CHECKSUM = 148;
    private static final int KIND = 156;
    private static final int TARGET = 157;
    private static final int MAGIC = 257;

    private Tar() {}

    static void write(Map<String, Item> items, OutputStream out) throws IOException {
        for (Map.Entry<String, Item> item : items.entrySet()) {
            write(item.getKey().substring(1), item.getValue(), out);
        }
        out.write(new byte[2 * BLOCK]);
    }

    private static void write(String path, Item item, OutputStream out) throws IOException {
        long now = Instant.now().getEpochSecond();
        if (item instanceof Item.File file) {
            out.write(header(path, '0', file.mode(), file.seconds(), file.content().length, ""));
            out.write(file.content());
            out.write(padding(file.content()));
        } else if (item instanceof Item.Link link) {
            out.write(header(path, '2', Item.OPEN, now, 0, link.target()));
        } else if (item instanceof Item.Folder folder) {
            out.write(header(path + "/", '5', folder.mode(), now, 0, ""));
            for (Map.Entry<String, Item> inner : folder.items().entrySet()) {
                write(path + "/" + inner.getKey(), inner.getValue(), out);
            }
        }
    }

    private static byte[] header(String path, char kind, int mode, long seconds, int size, String target)
            throws RefusedException {
        if (path.length() > LONGEST_NAME) {
            throw new RefusedException("/" + path + " is too long a name for an overlay; shorten it in the runtime");
        }
        ByteBuffer header = ByteBuffer.allocate(BLOCK).put(KIND, (byte) kind);
        Map.of(
                        0,
                        path,
                        MODE,
                        "%07o".formatted(mode),
                        OWNER,
                        "0000000",
                        GROUP,
                        "0000000",
                        SIZE,
                        "%011o".formatted(size),
                        TIME,
                        "%011o".formatted(seconds),
                        CHECKSUM,
                        " ".repeat(8),
                        TARGET,
                        target,
                        MAGIC,
                        "ustar\0" + "00")
                .forEach((at, text) -> header.put(at, text.getBytes(UTF_8)));
        int sum = 0;
        for (int at = 0; at < BLOCK; at++) {
            sum += Byte.toUnsignedInt(header.get(at));
        }
        byte[] bytes = new byte[BLOCK];
        header.put(CHECKSUM, "%06o\0".formatted(sum).getBytes(UTF_8)).get(0, bytes);
        return bytes;
    }

    private static byte[] padding(byte[] content) {
        return new byte[-content.length & (BLOCK - 1)];
    }
}
