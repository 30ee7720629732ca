package dev.tutti.protocol.trust;

import dev.tutti.identity.Address;
import dev.tutti.identity.Identity;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import dev.tutti.storage.UnknownFormatException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The newest directory of each issuer in a fleet, read as one. Immutable. */
public final class Directories {
    public static final String FILE = "directories.json";
    public static final Directories NONE = new Directories(List.of());

    private static final int MOST_ISSUERS = 32;
    private static final int MOST_BYTES_EACH = 2 * SignedDirectory.MAX_BYTES;

    /** As they are kept on disk, where they have been verified already. */
    public record Stored(List<SignedDirectory> directories) {}

    private final List<SignedDirectory> all;
    private final Map<Address, Directory.Epoch> epochs = new HashMap<>();
    private final Set<String> revoked = new HashSet<>();
    private final Set<String> revokedIssuers = new HashSet<>();
    private final Set<String> kept = new HashSet<>();
    private final Map<String, Long> lapsedBy = new HashMap<>();

    private Directories(List<SignedDirectory> signed) {
        signed.stream()
                .filter(each -> each.signer().equals(SignedDirectory.ROOT))
                .forEach(root ->
                        root.directory().revoked().forEach(id -> revokedIssuers.add(root.organisation() + " " + id)));
        all = signed.stream()
                .filter(each -> !revokesIssuer(each.organisation(), each.signer()))
                .toList();
        for (SignedDirectory each : all) {
            Directory directory = each.directory();
            String organisation = directory.organisation();
            directory
                    .addresses()
                    .forEach((name, epoch) -> epochs.merge(
                            new Address(name, organisation), epoch, BinaryOperator.maxBy(Directory.Epoch.ORDER)));
            directory.revoked().forEach(key -> revoked.add(organisation + " " + key));
            directory.kept().forEach(digest -> kept.add(organisation + " " + digest));
            lapsedBy.merge(organisation, directory.lapsedBy(), Math::max);
        }
    }

    /** With those in a file, if there is one. The broker has them too, so a damaged file counts as none. */
    public Directories withThoseIn(Path file) throws IOException {
        List<SignedDirectory> stored = List.of();
        try {
            stored = Files.exists(file) ? Json.read(Stored.class, file).directories() : stored;
        } catch (UnknownFormatException | AccessDeniedException e) {
            throw e;
        } catch (IOException damaged) {
            return this;
        }
        Directories merged = this;
        for (SignedDirectory each : stored) {
            merged = merged.with(each);
        }
        return merged;
    }

    public void writeTo(Disk disk, Path file) throws IOException {
        disk.replace(file, Json.write(new Stored(all)));
    }

    /** This very object, if the directory is no news. Two of one issuer both count until a third has all that they say. */
    public Directories with(SignedDirectory next) throws IOException {
        List<SignedDirectory> before = of(next.organisation(), next.signer());
        if (revokesIssuer(next.organisation(), next.signer())
                || before.stream().anyMatch(each -> each.directory().replaces(next.directory()))) {
            return this;
        }
        List<SignedDirectory> more = new ArrayList<>(all);
        before.stream()
                .filter(each -> next.directory().replaces(each.directory()))
                .forEach(more::remove);
        more.add(next);
        // The root's have room of their own, since they are what removes an issuer who uses up the rest.
        boolean ofRoot = next.signer().equals(SignedDirectory.ROOT);
        List<SignedDirectory> issued = more.stream()
                .filter(each -> each.organisation().equals(next.organisation())
                        && (!ofRoot || each.signer().equals(SignedDirectory.ROOT)))
                .toList();
        if (issued.size() > MOST_ISSUERS
                || issued.stream().mapToInt(each -> each.jws().length()).sum() > MOST_BYTES_EACH) {
            throw new IOException("the directories of " + next.organisation() + " are over the limit of " + MOST_ISSUERS
                    + " issuers or 2 MiB");
        }
        return new Directories(more);
    }

    public List<SignedDirectory> all() {
        return all;
    }

    public List<SignedDirectory> of(String organisation, String signer) {
        return all.stream()
                .filter(each -> each.organisation().equals(organisation)
                        && each.signer().equals(signer))
                .toList();
    }

    public Directory.@Nullable Epoch epochOf(Address address) {
        return epochs.get(address);
    }

    /** The newest that any of an organisation's issuers knows of. */
    public Directory.@Nullable Pin policiesOf(String organisation) {
        return all.stream()
                .filter(each -> each.organisation().equals(organisation))
                .map(each -> each.directory().policies())
                .filter(Objects::nonNull)
                .max(Directory.Pin.ORDER)
                .orElse(null);
    }

    public List<Address> agentsOf(String organisation) {
        return epochs.keySet().stream()
                .filter(address -> address.isAgent() && address.organisation().equals(organisation))
                .sorted(Comparator.comparing(Address::name))
                .toList();
    }

    public boolean revokes(String organisation, String key) {
        return revoked.contains(organisation + " " + key);
    }

    public boolean revokesIssuer(String organisation, String issuer) {
        return revokedIssuers.contains(organisation + " " + issuer);
    }

    public boolean shutsOut(Identity identity) {
        String organisation = identity.organisation();
        return revokes(organisation, identity.key())
                || revokesIssuer(organisation, identity.issuer())
                || (identity.isLent() && identity.expires() <= lapsedBy.getOrDefault(organisation, 0L));
    }

    /** What someone signed before they were shut out stays valid. */
    public boolean admits(Identity signer, byte[] envelope) {
        return !shutsOut(signer) || kept.contains(signer.organisation() + " " + Directory.digestOf(envelope));
    }
}
