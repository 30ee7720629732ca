package dev.tutti.client.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tutti.client.RefusedException;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The root partition of a disk image, through debugfs, which needs no mount and no root. Changes go to a copy, which
 * replaces the image once e2fsck has found it sound.
 */
final class DiskRoot implements Root {
    private static final Pattern LISTED = Pattern.compile("/[1-9]\\d*/(\\d\\d)\\d{4}/-?\\d+/-?\\d+/(.+)/(\\d*)/");
    private static final Pattern SHORT_LINK = Pattern.compile("Fast link dest: \"(.*)\"");
    private static final Map<String, Kind> KINDS = Map.of("04", Kind.FOLDER, "10", Kind.FILE, "12", Kind.LINK);
    private static final int FOLDER_BITS = 4 << 12;
    private static final int FILE_BITS = 8 << 12;

    private record Listed(Kind kind, long size) {}

    private final Path image;
    private final Partition partition;
    private final Workbench bench;
    private final String device;
    private final Map<String, Map<String, Listed>> listings = new HashMap<>();

    private DiskRoot(Path image, Partition partition, Workbench bench) throws IOException {
        this.image = image;
        this.partition = partition;
        this.bench = bench;
        device = deviceOf(image);
    }

    /** Takes the partition with this number, or else the one that has a shell. */
    static DiskRoot open(Path image, @Nullable Integer number) throws IOException {
        var bench = new Workbench();
        try {
            List<DiskRoot> roots = new ArrayList<>();
            for (Partition partition : Partition.allIn(image)) {
                var root = new DiskRoot(image, partition, bench);
                if (!partition.isWhole()) {
                    throw new RefusedException(root + " is cut short; download or unpack the image again");
                } else if (number == null ? root.hasFile("/bin/sh") : number == partition.number()) {
                    roots.add(root);
                }
            }
            return only(roots, image, number);
        } catch (IOException e) {
            bench.close();
            throw e;
        }
    }

    private static DiskRoot only(List<DiskRoot> roots, Path image, @Nullable Integer number) throws RefusedException {
        if (roots.isEmpty() && number != null) {
            throw new RefusedException(image + " has no ext4 partition with the number " + number);
        } else if (roots.isEmpty()) {
            throw new RefusedException(image + " has no ext4 partition with a /bin/sh. If it is compressed, unpack it"
                    + " first; for another file system, use a folder or --overlay");
        } else if (roots.size() > 1) {
            throw new RefusedException(image + " has several root file systems; choose "
                    + roots.stream()
                            .map(root -> "--partition " + root.partition.number())
                            .collect(joining(" or ")));
        } else if (!roots.get(0).partition.isClean()) {
            throw new RefusedException(roots.get(0) + " is mounted, or was not unmounted; unmount it, or run e2fsck");
        }
        return roots.get(0);
    }

    @Override
    public List<Root> neighbours() throws IOException {
        List<Root> others = new ArrayList<>();
        for (Partition other : Partition.allIn(image)) {
            if (other.number() != partition.number()) {
                others.add(new DiskRoot(image, other, bench));
            }
        }
        return others;
    }

    @Override
    public Kind kindOf(String path) throws IOException {
        if (path.isEmpty()) {
            return Kind.FOLDER;
        }
        String parent = Root.parentOf(path);
        Listed listed = kindOf(parent) == Kind.FOLDER ? list(parent).get(Root.nameOf(path)) : null;
        return listed == null ? Kind.ABSENT : listed.kind();
    }

    @Override
    public String targetOf(String link) throws IOException {
        Matcher inInode = SHORT_LINK.matcher(ask("stat", link).text());
        return inInode.find() ? inInode.group(1) : ask("cat", link).text();
    }

    @Override
    public boolean isEmpty(String folder) throws IOException {
        return list(folder).isEmpty();
    }

    @Override
    public byte[] startOf(String file) throws IOException {
        return ask("cat", file).out();
    }

    @Override
    public long roomFor(Collection<String> replaced) throws IOException {
        long room = partition.freeBytes();
        for (String path : replaced) {
            room += removal(path, new ArrayList<>());
        }
        return room;
    }

    @Override
    public void apply(Changes changes) throws IOException {
        List<String> script = new ArrayList<>();
        for (String path : changes.items().keySet()) {
            removal(path, script);
        }
        for (Map.Entry<String, Integer> folder : changes.folders().entrySet()) {
            creation(folder.getKey(), new Item.Folder(folder.getValue()), script);
        }
        for (Map.Entry<String, Item> item : changes.items().entrySet()) {
            creation(item.getKey(), item.getValue(), script);
        }
        Path real = image.toRealPath();
        Path copy = Files.createTempFile(real.resolveSibling(""), ".tutti", ".img");
        copy.toFile().deleteOnExit();
        try {
            Workbench.Exit copied = bench.run("cp", "--reflink=auto", "--sparse=always", "" + real, "" + copy);
            if (copied.code() != 0) {
                throw unchanged("a copy to work on could not be made beside it", copied.err());
            }
            String target = deviceOf(copy);
            debugfs("-w", "-f", bench.store(String.join("\n", script).getBytes(UTF_8)), target);
            Workbench.Exit checked = bench.run("e2fsck", "-fn", target);
            if (checked.code() != 0) {
                throw unchanged("e2fsck finds faults, which the image may have had before", checked.text());
            }
            Disk.REAL.publish(copy, real);
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    /** Adds the commands that remove what is there, and returns its bytes. */
    private long removal(String path, List<String> script) throws IOException {
        Listed listed =
                kindOf(path) == Kind.ABSENT ? null : list(Root.parentOf(path)).get(Root.nameOf(path));
        if (listed == null) {
            return 0;
        }
        long bytes = listed.size();
        if (listed.kind() == Kind.FOLDER) {
            for (String name : list(path).keySet()) {
                bytes += removal(path + "/" + name, script);
            }
        }
        script.add("cd " + quoted(Root.parentOf(path) + "/"));
        script.add((listed.kind() == Kind.FOLDER ? "rmdir " : "rm ") + quoted(Root.nameOf(path)));
        return bytes;
    }

    private void creation(String path, Item item, List<String> script) throws IOException {
        String name = quoted(Root.nameOf(path));
        script.add("cd " + quoted(Root.parentOf(path) + "/"));
        if (item instanceof Item.Link link) {
            script.add("symlink " + name + " " + quoted(link.target()));
        } else if (item instanceof Item.File file) {
            script.add("write " + bench.store(file.content()) + " " + name);
            script.add("sif " + name + " mode " + (FILE_BITS | file.mode()));
            script.add("sif " + name + " mtime @" + file.seconds());
        } else if (item instanceof Item.Folder folder) {
            script.add("mkdir " + name);
            script.add("sif " + name + " mode " + (FOLDER_BITS | folder.mode()));
            for (Map.Entry<String, Item> inner : folder.items().entrySet()) {
                creation(path + "/" + inner.getKey(), inner.getValue(), script);
            }
        }
    }

    private Map<String, Listed> list(String folder) throws IOException {
        Map<String, Listed> listing = listings.get(folder);
        if (listing == null) {
            listing = new TreeMap<>();
            for (Matcher line = LISTED.matcher(ask("ls -p", folder + "/").text()); line.find(); ) {
                Kind kind = KINDS.getOrDefault(line.group(1), Kind.SPECIAL);
                listing.put(line.group(2), new Listed(kind, Long.parseLong("0" + line.group(3))));
            }
            listing.keySet().removeAll(List.of(".", ".."));
            listings.put(folder, listing);
        }
        return listing;
    }

    private Workbench.Exit ask(String command, String path) throws IOException {
        return debugfs("-R", command + " " + quoted(path), device);
    }

    /** It exits with 0 whatever happens. All that it says after its version is an error. */
    private Workbench.Exit debugfs(String... arguments) throws IOException {
        Workbench.Exit exit = bench.run("debugfs", arguments);
        String errors = exit.err().replaceFirst("^debugfs \\d.*\n", "");
        if (exit.code() != 0 || !errors.isBlank()) {
            throw unchanged("debugfs has failed", errors);
        }
        return exit;
    }

    /** A name comes from the image, and must not become a command of its own. */
    private String quoted(String path) throws RefusedException {
        if (!path.matches("[^\"<\\p{Cntrl}]{1,1000}")) {
            throw new RefusedException("debugfs cannot take the name " + path + " in " + this + "; rename it");
        }
        return '"' + path + '"';
    }

    private String deviceOf(Path file) throws IOException {
        return bench.link(file) + "?offset=" + partition.start();
    }

    private RefusedException unchanged(String why, String output) {
        return new RefusedException(this + " is as it was, since " + why + ":\n"
                + output.lines().limit(10).collect(joining("\n")));
    }

    @Override
    public void close() throws IOException {
        bench.close();
    }

    @Override
    public String toString() {
        return (partition.number() == 0 ? "" : "partition " + partition.number() + " of ") + image;
    }
}
