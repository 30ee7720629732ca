package dev.tutti.client.image;

import dev.tutti.client.RefusedException;
import dev.tutti.client.image.Root.Kind;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Finds where the layout's paths lead in a root, and whether all will fit. */
record RootImage(Root root, AgentRuntime runtime) implements Image {
    /** For the seeds, and for folders that grow. */
    private static final long SPARE_BYTES = 1 << 20;

    static RootImage checked(Root root, AgentRuntime runtime) throws IOException {
        try {
            new Fitness(root, runtime).check();
            var image = new RootImage(root, runtime);
            image.checkRoom(image.changes(Map.of()));
            return image;
        } catch (IOException e) {
            root.close();
            throw e;
        }
    }

    @Override
    public void write(Map<String, byte[]> seeds) throws IOException {
        root.apply(changes(seeds));
    }

    @Override
    public List<String> advice() throws IOException {
        return new Fitness(root, runtime).hasSystemd()
                ? List.of()
                : List.of("It has no systemd. Have its init keep this running:\n"
                        + "  TUTTI_SEEDS=/etc/tutti:/boot/firmware/tutti:/boot/tutti TUTTI_SUPERVISOR=init tutti-agent run "
                        + Layout.STATE);
    }

    private Root.Changes changes(Map<String, byte[]> seeds) throws IOException {
        SortedMap<String, Integer> folders = new TreeMap<>();
        for (Map.Entry<String, Integer> folder : Layout.FOLDERS.entrySet()) {
            addMissing(root.resolve(folder.getKey()), folder.getValue(), folders);
        }
        Map<String, Item> items = new LinkedHashMap<>();
        for (Map.Entry<String, Item> item : Layout.items(runtime, seeds).entrySet()) {
            // A link in the place itself is replaced, not followed.
            String parent = root.resolve(Root.parentOf(item.getKey()));
            String place = parent + "/" + Root.nameOf(item.getKey());
            addMissing(parent, Item.OPEN, folders);
            checkReplaceable(place, item.getValue());
            items.put(place, item.getValue());
        }
        for (String path : Layout.FOLDERS.keySet()) {
            checkOutside(items, root.resolve(path));
        }
        for (String place : items.keySet()) {
            checkOutside(items, Root.parentOf(place));
        }
        return new Root.Changes(folders, items);
    }

    private void addMissing(String folder, int mode, Map<String, Integer> missing) throws IOException {
        Kind kind = root.kindOf(folder);
        if (kind == Kind.ABSENT) {
            missing.putIfAbsent(folder, mode);
            addMissing(Root.parentOf(folder), Item.OPEN, missing);
        } else if (kind != Kind.FOLDER) {
            throw new RefusedException(folder + " in " + root + " is not a folder; move it away");
        }
    }

    /** The only folder that may be replaced is an earlier runtime. */
    private void checkReplaceable(String place, Item item) throws IOException {
        if (root.kindOf(place) == Kind.FOLDER
                && !root.isEmpty(place)
                && !(item instanceof Item.Folder && root.hasFile(place + "/" + AgentRuntime.PROGRAM))) {
            throw new RefusedException(place + " in " + root + " holds files that are not Tutti's; move it away");
        }
    }

    /** Or a later write would go through a link that an earlier one has made. */
    private void checkOutside(Map<String, Item> items, String folder) throws RefusedException {
        for (String place : items.keySet()) {
            if ((folder + "/").startsWith(place + "/")) {
                throw new RefusedException("a link in " + root + " leads into " + place + ", which is to be replaced;"
                        + " point it elsewhere");
            }
        }
    }

    private void checkRoom(Root.Changes changes) throws IOException {
        long needed = SPARE_BYTES
                + changes.items().values().stream().mapToLong(Item::bytes).sum();
        long room = root.roomFor(changes.items().keySet());
        if (needed > room) {
            throw new RefusedException("the agent needs %d MiB, and %s has room for %d MiB; make it larger"
                    .formatted((needed >> 20) + 1, root, room >> 20));
        }
    }

    @Override
    public void close() throws IOException {
        root.close();
    }
}
