package dev.tutti.settings;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tutti.identity.Settings;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** An agent's settings as its {@link Sources files} have them. It looks when it is asked, from any thread, and never otherwise. */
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
    private Settings settings;
    private boolean sound;

    /** {@code home} is the agent's folder. */
    public LiveSettings(Path home, Consumer<String> log) {
        this(Sources.of(home), log);
    }

    public LiveSettings(Sources sources, Consumer<String> log) {
        this.log = log;
        home = sources.home();
        file = sources.ownSettings();
        lastGood = new LastGood(home.resolve("state/last-good.yaml"), log);
        seeded = SeededSettings.read(sources, log);
        seen = stamp();
        try {
            settings = load();
        } catch (IOException | InvalidModelException e) {
            settings = lastGood.over(seeded.settings()).strictest();
            complain(STRICTEST, e);
        }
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
                settings = load();
                log.accept("took up the changes to " + file);
            } catch (IOException | InvalidModelException e) {
                complain("the settings stay as they were", e);
            }
        }
        return settings;
    }

    private String stamp() {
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
        return sound ? read : read.strictest();
    }

    private void complain(String consequence, Exception problem) {
        log.accept("until " + file + " is mended, " + consequence + describe(problem));
    }

    static String describe(Exception problem) {
        return ":\n"
                + (problem instanceof InvalidModelException ? problem.getMessage() : "it cannot be read: " + problem);
    }
}
