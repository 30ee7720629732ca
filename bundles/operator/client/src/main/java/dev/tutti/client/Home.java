package dev.tutti.client;

import dev.tutti.client.enrolment.Authority;
import dev.tutti.identity.Address;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Names;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.protocol.trust.SignedDirectory;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An operator's state folder: the fleet file, and a folder for each organisation that they act for. */
public record Home(Path folder) {
    static final String AUTHORITY = "authority";

    /** The organisations, the default first. */
    public record Identities(List<String> organisations) {}

    /** {@code $TUTTI_HOME}, or else Tutti's place in the XDG state folder. */
    public static Home fromEnvironment(Map<String, String> environment) {
        String home = environment.getOrDefault("TUTTI_HOME", "");
        String state = environment.getOrDefault("XDG_STATE_HOME", "");
        Path user = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        Path fallback = (state.isEmpty() ? user.resolve(".local/state") : Path.of(state)).resolve("tutti");
        return new Home((home.isEmpty() ? fallback : Path.of(home)).toAbsolutePath());
    }

    public List<String> organisations() throws IOException {
        return Files.exists(index()) ? Json.read(Identities.class, index()).organisations() : List.of();
    }

    /** Holds the operator's credentials and the records of deployments. */
    public Path folderOf(String organisation) {
        return folder.resolve("organisations").resolve(Names.check("organisation", organisation));
    }

    /** The plugins that were installed from here, kept for their types. */
    public Path plugins() {
        return folder.resolve("plugins");
    }

    /** Those, the ones that every agent comes with, and the optional ones. */
    public List<Path> pluginFolders() {
        return Stream.concat(
                        Stream.of(plugins()),
                        Stream.of("agent/plugins", "plugins").flatMap(Home::installed))
                .toList();
    }

    /** The jar of one that comes with the CLI and with no agent, by its short name. */
    public Optional<Path> optionalPlugin(String name) throws IOException {
        for (Path shipped : installed("plugins").toList()) {
            for (Path jar : Disk.list(shipped)) {
                if (String.valueOf(jar.getFileName()).matches("tutti-" + Pattern.quote(name) + "-\\d.*\\.jar")) {
                    return Optional.of(jar);
                }
            }
        }
        return Optional.empty();
    }

    private static Stream<Path> installed(String folder) {
        return Stream.ofNullable(System.getProperty("tutti.installation")).map(root -> Path.of(root, folder));
    }

    public Path authorityOf(String organisation) {
        return folderOf(organisation).resolve(AUTHORITY);
    }

    /** The one that is named, or else the default. */
    public String organisation(@Nullable String as) throws IOException {
        List<String> organisations = organisations();
        if (organisations.isEmpty()) {
            throw new RefusedException("there is no fleet in " + folder
                    + "; start one with `tutti dev up --agents a,b`, or found an organisation with `tutti org init`");
        } else if (as != null && !organisations.contains(as)) {
            throw new RefusedException(
                    "there is no identity for '" + as + "' here, only for " + String.join(", ", organisations));
        }
        return as != null ? as : organisations.get(0);
    }

    public Keyring keyringOf(String organisation) throws IOException {
        if (!Files.exists(folder.resolve(Fleet.FILE))) {
            throw new RefusedException(
                    organisation
                            + " has not joined a fleet yet; give the file from `tutti org export` to whoever runs the broker, and pass the fleet file that comes back to `tutti org join`");
        }
        Path own = folderOf(organisation);
        var store = new Keyring.Store(
                Disk.REAL, folder.resolve(Directories.FILE), own.resolve(Keyring.GRANT_FILE), unsaved -> {});
        return new Keyring(Credentials.readFrom(own), Fleet.readFrom(folder), Directories.NONE, store);
    }

    public Directories directories() throws IOException {
        return Directories.NONE.withThoseIn(folder.resolve(Directories.FILE));
    }

    public void learn(SignedDirectory directory) throws IOException {
        directories().with(directory).writeTo(Disk.REAL, folder.resolve(Directories.FILE));
    }

    /** Makes an organisation's keys, with this home's user as its first admin. */
    public Authority found(String organisation, String person) throws IOException {
        var founder = new Instance(Address.operatorsOf(organisation), Names.check("person", person));
        if (organisations().contains(organisation)) {
            throw new RefusedException(folder + " has an identity for " + organisation + " already");
        }
        Authority authority = Authority.create(authorityOf(organisation), organisation);
        Credentials credentials = authority.enrol(founder);
        learn(authority.directory(directories()));
        add(credentials);
        return authority;
    }

    /** Takes a fleet file, unless it puts another's root in the place of one that is trusted here. */
    public void join(Fleet fleet) throws IOException {
        Map<String, String> trusted = new TreeMap<>(
                Files.exists(folder.resolve(Fleet.FILE))
                        ? Fleet.readFrom(folder).organisations()
                        : Map.of());
        for (String own : organisations()) {
            if (Authority.isIn(authorityOf(own))) {
                trusted.put(own, Authority.issuerIn(authorityOf(own)).root());
            }
            if (!fleet.organisations().containsKey(own)) {
                throw new RefusedException(
                        own
                                + " is not in that fleet; give the file from `tutti org export` to whoever runs its broker, or set TUTTI_HOME to another folder");
            }
        }
        for (Map.Entry<String, String> root : trusted.entrySet()) {
            if (!root.getValue().equals(fleet.organisations().getOrDefault(root.getKey(), root.getValue()))) {
                throw new RefusedException("that fleet file has another root for " + root.getKey()
                        + " than the one that is trusted here, so it is another fleet's or has been tampered with");
            }
        }
        fleet.writeTo(folder);
    }

    public void add(Credentials operator) throws IOException {
        String organisation = operator.instance().address().organisation();
        operator.writeTo(folderOf(organisation));
        var all = new LinkedHashSet<>(organisations());
        all.add(organisation);
        Disk.REAL.replace(index(), Json.write(new Identities(List.copyOf(all))));
    }

    /** Forgets an organisation, with its keys and records. */
    public void remove(String organisation) throws IOException {
        var rest = new ArrayList<>(organisations());
        rest.remove(organisation);
        Disk.REAL.replace(index(), Json.write(new Identities(rest)));
        Disk.REAL.delete(folderOf(organisation));
    }

    private Path index() {
        return folder.resolve("identities.json");
    }
}
