package dev.tutti.client.image;

import java.util.SortedMap;
import java.util.TreeMap;

/** Something to put into a root file system. It belongs to root. */
sealed interface Item {
    int OPEN = 0b111_101_101;
    int READABLE = 0b110_100_100;
    int PRIVATE_FOLDER = 0b111_000_000;
    int PRIVATE_FILE = 0b110_000_000;

    record Folder(int mode, SortedMap<String, Item> items) implements Item {
        Folder(int mode) {
            this(mode, new TreeMap<>());
        }
    }

    /** A class-data archive may depend on the times of jars, so each file keeps its own. */
    @SuppressWarnings("ArrayRecordComponent")
    record File(int mode, long seconds, byte[] content) implements Item {}

    record Link(String target) implements Item {}

    /** The room that it takes, in blocks of the usual size and with one to spare for each file. */
    default long bytes() {
        int block = 4096;
        if (this instanceof Folder folder) {
            return block
                    + folder.items().values().stream().mapToLong(Item::bytes).sum();
        }
        return block + (this instanceof File file ? (file.content().length + block - 1L) / block * block : 0);
    }
}
