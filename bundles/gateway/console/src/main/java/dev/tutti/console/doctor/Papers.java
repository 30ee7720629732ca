package dev.tutti.console.doctor;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Settings;
import dev.tutti.identity.Site;
import dev.tutti.protocol.bootstrap.Bootstrap;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.settings.FleetFile;
import dev.tutti.settings.LiveSettings;
import dev.tutti.settings.Sent;
import dev.tutti.settings.Sources;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The gateway's settings, fleet file and identity, read as the agent would read them if it started now. */
final class Papers {
    private static final String SETTINGS = "settings";
    private static final String FLEET = "fleet file";
    private static final String IDENTITY = "identity";
    private static final String ENROL = "copy the folder from `tutti agent enroll` here, or list that from"
            + " `tutti agent bootstrap` in TUTTI_SEEDS";

    private final Sources sources;
    private final Path home;
    private final List<Finding> findings = new ArrayList<>();
    private final Site site;
    private @Nullable Fleet fleet;
    private @Nullable Keyring keyring;

    Papers(Sources sources) {
        this.sources = sources;
        home = sources.home();
        List<String> complaints = new ArrayList<>();
        Settings settings = new LiveSettings(sources, new Untouched(), complaints::add).get();
        site = settings.site();
        findings.add(
                complaints.isEmpty()
                        ? Finding.ok(SETTINGS, summaryOf(settings))
                        : Finding.failed(SETTINGS, String.join("\n", complaints), "change the file as each line says"));
        findings.add(readFleet());
        if (fleet != null) {
            findings.add(readIdentity(fleet));
        }
    }

    List<Finding> findings() {
        return findings;
    }

    Site site() {
        return site;
    }

    @Nullable
    Fleet fleet() {
        return fleet;
    }

    @Nullable
    Keyring keyring() {
        return keyring;
    }

    private String summaryOf(Settings settings) {
        return "four eyes are " + (settings.fourEyes() ? "on" : "off")
                + (settings.organisations().isEmpty()
                        ? ""
                        : "; there are terms for "
                                + String.join(
                                        ", ",
                                        new TreeSet<>(settings.organisations().keySet())))
                + (sent().settings().isEmpty() ? "" : "; an admin has sent settings, which lie over the gateway's own");
    }

    private Sent sent() {
        try {
            return Sent.readFrom(home);
        } catch (IOException toldWithTheSettings) {
            return Sent.NOTHING;
        }
    }

    private Optional<Path> find(String name) {
        return Optional.of(home.resolve(name))
                .filter(file -> !Files.notExists(file))
                .or(() -> sources.seeded(name));
    }

    private Finding readFleet() {
        Path file = find(Fleet.FILE).orElse(null);
        if (file == null) {
            return Finding.failed(FLEET, "there is no " + Fleet.FILE + " in " + home + ", or in a seed", ENROL);
        }
        try {
            Fleet due = sent().due();
            fleet = due != null ? due : FleetFile.read(file.toString(), Files.readAllBytes(file));
            return Finding.ok(
                    FLEET,
                    file + " lists " + String.join(", ", fleet.organisations().keySet()));
        } catch (IOException e) {
            return unreadable(FLEET, e, "copy the fleet's " + Fleet.FILE + " to " + file + ", and restart the agent");
        }
    }

    private Finding readIdentity(Fleet trusted) {
        Path file =
                find(Credentials.FILE).or(() -> sources.seeded(Bootstrap.FILE)).orElse(null);
        if (file == null) {
            return Finding.failed(IDENTITY, "this gateway is not enrolled, and has nothing to apply with", ENROL);
        }
        try {
            Credentials credentials =
                    file.endsWith(Bootstrap.FILE) ? applicant(file) : Json.read(Credentials.class, file);
            trusted.identify(Certified.decode(credentials.signing().chain()));
            Path state = home.resolve("state");
            keyring = new Keyring(
                    credentials,
                    trusted,
                    Directories.NONE.withThoseIn(find(Directories.FILE).orElse(home.resolve(Directories.FILE))),
                    new Keyring.Store(
                            new Untouched(),
                            state.resolve(Directories.FILE),
                            state.resolve(Keyring.GRANT_FILE),
                            any -> {}));
            return file.endsWith(Bootstrap.FILE)
                    ? Finding.warning(
                            IDENTITY,
                            "this gateway is not enrolled yet, and applies as " + credentials.name(),
                            "start the agent, and have an admin run `tutti agent accept`")
                    : Finding.ok(IDENTITY, keyring.identity().name() + ", from " + file);
        } catch (GeneralSecurityException e) {
            return Finding.failed(
                    IDENTITY,
                    file + " is not of this fleet: " + e.getMessage(),
                    "copy the fleet file that it was enrolled with");
        } catch (IOException | IllegalArgumentException e) {
            keyring = null;
            return unreadable(IDENTITY, e, "have an admin run `tutti agent replace`, and copy that folder here");
        }
    }

    private static Credentials applicant(Path file) throws IOException {
        Bootstrap bootstrap = Json.read(Bootstrap.class, file);
        return new Credentials(
                bootstrap.name(),
                bootstrap.signing(),
                List.of(),
                bootstrap.signing().keys(),
                List.of());
    }

    private static Finding unreadable(String check, Exception why, String mend) {
        return why instanceof AccessDeniedException denied
                ? Finding.failed(
                        check,
                        "this user cannot read " + denied.getFile(),
                        "run the doctor as the agent's user, as with sudo")
                : Finding.failed(check, String.valueOf(why.getMessage()), mend);
    }

    /** The agent may be running, and root must not leave a file that shuts the agent's user out. */
    private static final class Untouched implements Disk {
        @Override
        public void write(Path file, byte[] bytes) {}

        @Override
        public void append(Path file, byte[] bytes) {}

        @Override
        public void replace(Path file, byte[] bytes) {}

        @Override
        public void publish(Path draft, Path target) {}

        @Override
        public void delete(Path path) {}
    }
}
