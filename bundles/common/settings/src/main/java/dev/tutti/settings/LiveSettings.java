package dev.tutti.settings;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tutti.identity.Settings;
import dev.tutti.identity.Settings.Terms;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** An agent's settings as its file has them now. It looks when it is asked, from any thread, and never otherwise. */
public final class LiveSettings implements Supplier<Settings> {
    /** An editor empties or removes a file for a moment as it saves it, which must not lift a rule. */
    private static final long SAVING_MILLIS = 1000;

    private final Path home;
    private final Path file;
    private final Path lastGood;
    private final Consumer<String> log;
    private String seen;
    private Settings settings;

    /** {@code home} is the agent's folder. */
    public LiveSettings(Path home, Consumer<String> log) {
        this.home = home;
        this.log = log;
        file = home.resolve(SettingsFile.NAME);
        lastGood = home.resolve("state/last-good.yaml");
        seen = stamp();
        try {
            settings = load();
        } catch (IOException | InvalidModelException e) {
            settings = strictest();
            complain("four eyes are demanded, and nothing is delegated or granted", e);
        }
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
        if (Files.notExists(file, NOFOLLOW_LINKS)) {
            remember(new byte[0]);
            return Settings.USUAL;
        }
        byte[] content = Files.readAllBytes(file);
        Settings read = SettingsFile.read(file.toString(), content);
        remember(content);
        return read;
    }

    private void remember(byte[] content) {
        try {
            if (!Arrays.equals(content, Files.exists(lastGood) ? Files.readAllBytes(lastGood) : new byte[0])) {
                Disk.REAL.replace(lastGood, content);
            }
        } catch (IOException e) {
            log.accept("cannot keep a copy of the settings: " + e);
        }
    }

    /** The users stay, since forgetting one would have its operations run as root. */
    private Settings strictest() {
        Map<String, Terms> users = new HashMap<>();
        try {
            SettingsFile.read(lastGood)
                    .organisations()
                    .forEach((name, terms) -> users.put(name, new Terms(false, terms.user(), Set.of())));
        } catch (IOException | InvalidModelException neverGood) {
            return new Settings(true, Map.of());
        }
        return new Settings(true, users);
    }

    private void complain(String consequence, Exception problem) {
        log.accept("until " + file + " is mended, " + consequence + ":\n"
                + (problem instanceof InvalidModelException ? problem.getMessage() : "it cannot be read: " + problem));
    }
}
