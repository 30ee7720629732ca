package dev.tutti.simulation;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/** Keeps the promises of {@link Disk} and no more. It can fill up, and its process can die in any write. */
final class FaultyDisk implements Disk {
    boolean full;
    long writes;

    /** How many more writes until the crash; negative for none. */
    int crashIn = -1;

    private final World world;
    private final Fault fault;

    /** How much of each file is safe, for those that have more. */
    private final Map<Path, Integer> unsynced = new TreeMap<>();

    private boolean dead;

    FaultyDisk(World world, Fault fault) {
        this.world = world;
        this.fault = fault;
    }

    void revive() {
        dead = false;
    }

    /** What was not synced is lost, torn, turned to zeros or kept. */
    void cutPower() throws IOException {
        for (Map.Entry<Path, Integer> file : unsynced.entrySet()) {
            if (Files.exists(file.getKey())) {
                byte[] bytes = Files.readAllBytes(file.getKey());
                int kept = Math.min(
                        bytes.length,
                        world.random.nextInt(file.getValue(), Math.max(file.getValue(), bytes.length) + 2));
                byte[] left = Arrays.copyOf(bytes, kept);
                Files.write(file.getKey(), world.chance(0.3) ? Arrays.copyOf(left, bytes.length) : left);
            }
        }
        unsynced.clear();
    }

    @Override
    public void write(Path file, byte[] bytes) throws IOException {
        if (dead) {
            throw new Crash();
        }
        Files.deleteIfExists(file);
        unsynced.remove(file);
        add(file, bytes);
    }

    @Override
    public void append(Path file, byte[] bytes) throws IOException {
        add(file, bytes);
        if (fault != Fault.NO_SYNC) {
            unsynced.remove(file);
        }
    }

    private void add(Path file, byte[] bytes) throws IOException {
        boolean crash = crashesNow();
        boolean refuse = full && bytes.length > 0;
        int written =
                refuse || (crash && world.chance(0.6)) ? world.random.nextInt(Math.max(1, bytes.length)) : bytes.length;
        Files.createDirectories(file.getParent());
        unsynced.putIfAbsent(file, Files.exists(file) ? (int) Files.size(file) : 0);
        Files.write(file, Arrays.copyOf(bytes, written), CREATE, APPEND);
        if (crash) {
            throw new Crash();
        } else if (refuse) {
            throw new IOException("No space left on device");
        }
    }

    @Override
    public void replace(Path file, byte[] bytes) throws IOException {
        if (fault == Fault.NO_RESERVATIONS && file.endsWith("reservations.json")) {
            return;
        }
        inOneStep(true, () -> {
            Files.createDirectories(file.getParent());
            Files.write(file, bytes);
            unsynced.remove(file);
        });
    }

    @Override
    public void publish(Path draft, Path target) throws IOException {
        inOneStep(true, () -> Files.move(draft, target, StandardCopyOption.REPLACE_EXISTING));
    }

    @Override
    public void delete(Path path) throws IOException {
        if (Files.exists(path)) {
            for (Path entry : Disk.list(path)) {
                delete(entry);
            }
            inOneStep(false, () -> Files.delete(path));
            unsynced.remove(path);
        }
    }

    private interface Change {
        void make() throws IOException;
    }

    private void inOneStep(boolean needsRoom, Change change) throws IOException {
        boolean crash = crashesNow();
        boolean refuse = full && needsRoom;
        if (!refuse && !(crash && world.chance(0.5))) {
            change.make();
        }
        if (crash) {
            throw new Crash();
        } else if (refuse) {
            throw new IOException("No space left on device");
        }
    }

    private boolean crashesNow() {
        if (dead) {
            throw new Crash();
        }
        writes++;
        dead = crashIn >= 0 && crashIn-- == 0;
        return dead;
    }
}
