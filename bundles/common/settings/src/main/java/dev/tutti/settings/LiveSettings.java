package dev.tutti.settings;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tutti.identity.Labels;
import dev.tutti.identity.Settings;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An agent's settings as its {@link Sources files} have them, under those that an admin has {@link Sent sent}. It looks
 * when it is asked, from any thread, and never otherwise.
 */
public final class LiveSettings implements Supplier<Settings> {
    static final String STRICTEST = "four eyes are demanded, and nothing is delegated or granted";

    /** An editor empties or removes a file for a moment as it saves it, which must not lift a rule. */
    private static final long SAVING_MILLIS = 1000;

    private final Path home;
    private final Path file;
    private final LastGood lastGood;
    private final SeededSettings seeded;
    private final Consumer<String> log;
    private String seen;
    private Settings local;
    private boolean sound;
    private @Nullable SentLayer sent;
    private boolean sentIsLost;
    private Settings settings;

    /** {@code home} is the agent's folder. */
    public LiveSettings(Path home, Consumer<String> log) {
        this(Sources.of(home), log);
    }

    public LiveSettings(Sources sources, Consumer<String> log) {
        this(sources, Disk.REAL, log);
    }

    /** {@code disk} takes the copies that it keeps. */
    public LiveSettings(Sources sources, Disk disk, Consumer<String> log) {
        this.log = log;
        home = sources.home();
        file = sources.ownSettings();
        lastGood = new LastGood(disk, home.resolve("state/last-good.yaml"), log);
        seeded = SeededSettings.read(sources, disk, log);
        seen = stamp();
        try {
            local = load();
        } catch (IOException | InvalidModelException e) {
            local = lastGood.over(seeded.settings());
            complain(STRICTEST, e);
        }
        try {
            Sent stored = Sent.readFrom(home);
            sent = layerOf(stored.content());
            stored.settle(disk, home);
        } catch (IOException | InvalidModelException | IllegalArgumentException e) {
            sentIsLost = true;
            log.accept("until an admin runs `tutti agent configure` with a changed file, " + STRICTEST + ", because of "
                    + Sent.fileIn(home) + describe(e));
        }
        settings = together(local, sent, sound && !sentIsLost);
    }

    /** What the settings would be if an admin had sent this file. */
    public synchronized Settings preview(byte[] content) throws IOException, InvalidModelException {
        return together(local, layerOf(content), sound);
    }

    /** Puts a file in the place of the one that was sent before. The caller has stored it. */
    public synchronized void take(byte[] content) throws IOException, InvalidModelException {
        sent = layerOf(content);
        sentIsLost = false;
        settings = together(local, sent, sound);
    }

    private @Nullable SentLayer layerOf(byte[] content) throws IOException, InvalidModelException {
        return content.length == 0
                ? null
                : SentLayer.read(
                        content, seeded.image(), Labels.readFrom(home).values().keySet());
    }

    private static Settings together(Settings local, @Nullable SentLayer sent, boolean sound) {
        Settings all = sent == null ? local : sent.over(local);
        return sound ? all : all.strictest();
    }

    /** Whether the settings are what the files have said, and no stand-in for a broken one. */
    public synchronized boolean isSound() {
        return sound;
    }

    @Override
    public synchronized Settings get() {
        String stamp = stamp();
        if (!stamp.equals(seen) && !isBeingSaved()) {
            seen = stamp;
            try {
                local = load();
                settings = together(local, sent, sound && !sentIsLost);
                log.accept("took up the changes to " + file);
            } catch (IOException | InvalidModelException e) {
                complain("the settings stay as they were", e);
            }
        }
        return settings;
    }

    private String stamp() {
        // Many gateways have none, and an exception for each operation would cost more than the look.
        if (!file.toFile().exists()) {
            return "";
        }
        try {
            BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
            return List.of(now.fileKey(), now.lastModifiedTime(), now.size(), Files.isReadable(file))
                    .toString();
        } catch (IOException e) {
            return e.toString();
        }
    }

    private boolean isBeingSaved() {
        long touched = Math.max(file.toFile().lastModified(), home.toFile().lastModified());
        return file.toFile().length() == 0 && Math.abs(System.currentTimeMillis() - touched) < SAVING_MILLIS;
    }

    private Settings load() throws IOException, InvalidModelException {
        Settings read = seeded.settings();
        if (Files.notExists(file, NOFOLLOW_LINKS)) {
            lastGood.forget();
        } else {
            read = lastGood.take(file, read);
        }
        sound = seeded.sound();
        return read;
    }

    private void complain(String consequence, Exception problem) {
        log.accept("until " + file + " is mended, " + consequence + describe(problem));
    }

    static String describe(Exception problem) {
        return ":\n"
                + (problem instanceof InvalidModelException ? problem.getMessage() : "it cannot be read: " + problem);
    }
}
