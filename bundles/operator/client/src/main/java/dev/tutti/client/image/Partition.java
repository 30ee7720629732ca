package dev.tutti.client.image;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** An ext2, ext3 or ext4 file system in a disk image. Its number is 0 if the image has no partitions. */
record Partition(int number, long start, long freeBytes, boolean isWhole, boolean isClean) {
    private static final int SECTOR = 512;
    private static final int MOST = 128;
    private static final int MBR_ENTRIES = 446;
    private static final int MBR_ENTRY = 16;
    private static final Set<Integer> EXTENDED = Set.of(0x05, 0x0f, 0x85);
    private static final long GPT =
            ByteBuffer.wrap("EFI PART".getBytes(US_ASCII)).order(LITTLE_ENDIAN).getLong();

    private record Extent(long start, long length) {}

    static List<Partition> allIn(Path image) throws IOException {
        try (FileChannel disk = FileChannel.open(image)) {
            List<Partition> found = new ArrayList<>();
            for (Map.Entry<Integer, Extent> each : extents(disk).entrySet()) {
                Extent extent = each.getValue();
                ByteBuffer superblock = read(disk, extent.start() + 1024);
                if (isExt(superblock)) {
                    long room = Math.min(extent.length(), disk.size() - extent.start());
                    boolean needsRecovery = (superblock.getInt(96) & 0x4) != 0;
                    found.add(new Partition(
                            each.getKey(),
                            extent.start(),
                            bytes(superblock, 12, 0x158),
                            bytes(superblock, 4, 0x150) <= room,
                            superblock.getShort(58) == 1 && !needsRecovery));
                }
            }
            return found;
        }
    }

    private static boolean isExt(ByteBuffer superblock) {
        return superblock.getChar(56) == 0xef53;
    }

    /** A count of blocks, whose upper half only a 64-bit file system has. */
    private static long bytes(ByteBuffer superblock, int lower, int upper) {
        boolean wide = (superblock.getInt(96) & 0x80) != 0;
        long blocks = unsigned(superblock, lower) | (wide ? unsigned(superblock, upper) << 32 : 0);
        return blocks << (10 + superblock.getInt(24));
    }

    private static Map<Integer, Extent> extents(FileChannel disk) throws IOException {
        for (int sector : List.of(SECTOR, 4096)) {
            if (read(disk, sector).getLong(0) == GPT) {
                return gpt(disk, sector);
            }
        }
        return read(disk, 0).getChar(510) == 0xaa55 ? mbr(disk) : Map.of(0, new Extent(0, disk.size()));
    }

    private static Map<Integer, Extent> gpt(FileChannel disk, int sector) throws IOException {
        ByteBuffer header = read(disk, sector);
        Map<Integer, Extent> extents = new TreeMap<>();
        for (int index = 0; index < Math.min(MOST, unsigned(header, 80)); index++) {
            ByteBuffer entry = read(disk, header.getLong(72) * sector + index * unsigned(header, 84));
            long first = entry.getLong(32);
            if (entry.getLong(0) != 0) {
                extents.put(index + 1, new Extent(first * sector, (entry.getLong(40) - first + 1) * sector));
            }
        }
        return extents;
    }

    private static Map<Integer, Extent> mbr(FileChannel disk) throws IOException {
        ByteBuffer table = read(disk, 0);
        Map<Integer, Extent> extents = new TreeMap<>();
        for (int index = 0; index < 4; index++) {
            Extent extent = entry(table, index, 0);
            if (EXTENDED.contains(Byte.toUnsignedInt(table.get(MBR_ENTRIES + index * MBR_ENTRY + 4)))) {
                addLogical(disk, extent.start(), extents);
            } else if (extent.length() > 0) {
                extents.put(index + 1, extent);
            }
        }
        return extents;
    }

    /** Each table of the chain has one partition, and the place of the next table. */
    private static void addLogical(FileChannel disk, long extended, Map<Integer, Extent> extents) throws IOException {
        var link = new Extent(extended, SECTOR);
        for (int number = 5; number < MOST && link.length() > 0; number++) {
            ByteBuffer table = read(disk, link.start());
            extents.put(number, entry(table, 0, link.start()));
            link = entry(table, 1, extended);
        }
    }

    private static Extent entry(ByteBuffer table, int index, long base) {
        int at = MBR_ENTRIES + index * MBR_ENTRY;
        return new Extent(base + unsigned(table, at + 8) * SECTOR, unsigned(table, at + 12) * SECTOR);
    }

    private static long unsigned(ByteBuffer bytes, int at) {
        return Integer.toUnsignedLong(bytes.getInt(at));
    }

    /** What lies outside the image reads as zeros. */
    private static ByteBuffer read(FileChannel disk, long at) throws IOException {
        ByteBuffer sector = ByteBuffer.allocate(SECTOR).order(LITTLE_ENDIAN);
        if (at >= 0 && at < disk.size()) {
            disk.read(sector, at);
        }
        return sector;
    }
}
