package dev.tutti.client;

import dev.tutti.identity.Credentials;
import dev.tutti.identity.Names;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/** An operator's state folder: the fleet file, and a folder for each organisation that they act for. */
public record Home(Path folder) {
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

    public Path authorityOf(String organisation) {
        return folderOf(organisation).resolve("authority");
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
