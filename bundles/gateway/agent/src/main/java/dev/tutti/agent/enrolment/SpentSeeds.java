package dev.tutti.agent.enrolment;

import dev.tutti.identity.Credentials;
import dev.tutti.identity.Site;
import dev.tutti.protocol.bootstrap.Bootstrap;
import dev.tutti.settings.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Collections;
import java.util.Set;
import java.util.function.Consumer;

/** Looks over the seeds of a gateway that is enrolled, at each start, since a power cut may have come before the last look. */
public record SpentSeeds(Sources sources, Consumer<String> log) {
    public void review(Site site) {
        try {
            Credentials own = Credentials.readFrom(sources.home());
            if (!site.name().isEmpty() && !site.name().equals(own.instance().name())) {
                log.accept("it stays " + own.name() + ": the name in agent.yaml counts only at first boot");
            }
            for (Path seed : sources.seeds()) {
                review(seed, own);
            }
        } catch (IOException e) {
            log.accept("cannot look over the seeds: " + e.getMessage());
        }
    }

    private void review(Path seed, Credentials own) throws IOException {
        removeIfExposed(seed.resolve(Bootstrap.FILE));
        Path ready = seed.resolve(Credentials.FILE);
        if (!Files.exists(ready) || Files.isSameFile(seed, sources.home())) {
            return;
        } else if (Credentials.readFrom(seed)
                .signing()
                .keys()
                .equals(own.signing().keys())) {
            removeIfExposed(ready);
        } else {
            log.accept("it stays " + own.name() + ": " + ready + " counts only when " + sources.home() + " is empty");
        }
    }

    /** FAT has no owners, so keys on a boot partition are open to all local users. */
    private void removeIfExposed(Path file) throws IOException {
        if (!Files.exists(file)
                || Collections.disjoint(
                        Files.getPosixFilePermissions(file),
                        Set.of(PosixFilePermission.GROUP_READ, PosixFilePermission.OTHERS_READ))) {
            return;
        }
        if (Set.of("tmpfs", "ramfs", "overlay")
                        .contains(Files.getFileStore(sources.home()).type())
                && !Files.getFileStore(file).equals(Files.getFileStore(sources.home()))) {
            log.accept("local users can read the keys in " + file + ", which stay since " + sources.home()
                    + " may not outlast a reboot");
            return;
        }
        try {
            Files.delete(file);
            log.accept("removed " + file + ", whose keys any local user could read");
        } catch (IOException readOnly) {
            log.accept("local users can read the keys in " + file
                    + ", which cannot be removed from here; remove it, or mount its partition with umask=077");
        }
    }
}
