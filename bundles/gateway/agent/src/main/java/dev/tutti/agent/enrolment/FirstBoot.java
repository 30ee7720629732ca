package dev.tutti.agent.enrolment;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.identity.Labels;
import dev.tutti.identity.Site;
import dev.tutti.protocol.bootstrap.Application;
import dev.tutti.protocol.bootstrap.Bootstrap;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.settings.LiveSettings;
import dev.tutti.settings.Sources;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/** Gives the agent's folder credentials: those that a seed has ready, or new ones that it applies for. */
public record FirstBoot(Sources sources, LiveSettings settings, Transport transport, Consumer<String> log) {
    /** The gateway's private keys, which are on its disk before anyone hears of them. */
    public record OwnKeys(Keys signing, Keys sealing) {}

    /** Blocks for as long as it takes. The credentials are written last, so after a power cut it begins again. */
    public void run() throws IOException, InterruptedException {
        Path ready = sources.seeded(Credentials.FILE).orElse(null);
        Credentials credentials = ready != null ? take(ready) : apply();
        Disk.REAL.delete(keyFile());
        log.accept("enrolled as " + credentials.name() + (ready != null ? ", from " + ready : ""));
    }

    private Credentials take(Path ready) throws IOException {
        Credentials credentials = Json.read(Credentials.class, ready);
        joinFleet(ready, credentials.signing());
        Labels.readFrom(ready.resolveSibling("")).writeTo(sources.home());
        credentials.writeTo(sources.home());
        return credentials;
    }

    private Credentials apply() throws IOException, InterruptedException {
        Path file = sources.seeded(Bootstrap.FILE)
                .orElseThrow(
                        () -> new IOException(
                                "there is no " + Credentials.FILE + " in " + sources.home()
                                        + ", and no seed has that or a " + Bootstrap.FILE
                                        + "; use the folder from `tutti agent enroll`, or list that from `tutti agent bootstrap` in TUTTI_SEEDS"));
        if (!settings.isSound()) {
            throw new IOException("it would get the wrong name or labels while agent.yaml is broken");
        }
        Bootstrap bootstrap = Json.read(Bootstrap.class, file);
        Fleet fleet = joinFleet(file, bootstrap.signing());
        OwnKeys keys = ownKeys();
        Site site = settings.get().site();
        var application = new Application(
                bootstrap.name(),
                site.name(),
                site.labels(),
                Nameplate.read(),
                keys.signing().publicKey(),
                keys.sealing().publicKey());
        Path state = sources.home().resolve("state");
        var keyring = new Keyring(
                new Credentials(bootstrap.name(), bootstrap.signing(), List.of(), keys.sealing(), List.of()),
                fleet,
                Directories.NONE.withThoseIn(sources.home().resolve(Directories.FILE)),
                new Keyring.Store(Disk.REAL, state.resolve(Directories.FILE), state.resolve(Keyring.GRANT_FILE), log));
        log.accept("applying to be "
                + (site.name().isEmpty()
                        ? "an instance of " + application.agent()
                        : new Instance(application.agent(), site.name()))
                + "; an admin lets it in with: tutti agent accept " + application.fingerprint());
        Credentials credentials = new Applicant(application, keys, keyring, log).await(transport, sources.home());
        if (credentials == null) {
            log.accept("it has been declined; to apply with a new key, remove " + keyFile() + " and restart the agent");
            // If it ended, its service manager would have it apply again and again.
            new CountDownLatch(1).await();
        }
        return requireNonNull(credentials);
    }

    /** Copies the files that belong with an identity: those beside it, or else another seed's. */
    private Fleet joinFleet(Path identity, Certified signing) throws IOException {
        Path file = beside(identity, Fleet.FILE)
                .orElseThrow(() -> new IOException(
                        "there is no " + Fleet.FILE + " beside " + identity + "; copy the whole folder"));
        Fleet fleet = Json.read(Fleet.class, file);
        try {
            fleet.identify(Certified.decode(signing.chain()));
        } catch (GeneralSecurityException e) {
            throw new IOException(identity + " is not of the fleet in " + file + "; copy the whole folder again", e);
        }
        fleet.writeTo(sources.home());
        Path directories = beside(identity, Directories.FILE).orElse(null);
        if (directories != null) {
            Directories.NONE
                    .withThoseIn(directories)
                    .writeTo(Disk.REAL, sources.home().resolve(Directories.FILE));
        }
        return fleet;
    }

    private Optional<Path> beside(Path identity, String name) {
        return Optional.of(identity.resolveSibling(name)).filter(Files::exists).or(() -> sources.seeded(name));
    }

    private OwnKeys ownKeys() throws IOException {
        if (!Files.exists(keyFile())) {
            Disk.REAL.replace(keyFile(), Json.write(new OwnKeys(Keys.generate(), Keys.generate())));
        }
        return Json.read(OwnKeys.class, keyFile());
    }

    private Path keyFile() {
        return sources.home().resolve("state/applicant.json");
    }
}
