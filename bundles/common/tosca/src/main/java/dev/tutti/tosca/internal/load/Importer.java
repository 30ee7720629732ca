package dev.tutti.tosca.internal.load;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.Profile;
import dev.tutti.tosca.Profiles;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads a file and all that it imports (TOSCA 2.0 section 6.8; Simple Profile 1.3 section 3.6.8). */
public final class Importer {
    private static final int MAX_FILES = 1000;

    private final Problems problems;
    private final ProfilePath profilePath;
    private final Document normative;
    private final Profiles profiles;
    private final Map<String, List<Document>> builtIn = new LinkedHashMap<>();
    private final Map<Path, Document> loaded = new HashMap<>();
    private final List<Document> documents = new ArrayList<>();

    public Importer(Profiles profiles, List<Path> profilePath, Problems problems) {
        this.problems = problems;
        this.profilePath = new ProfilePath(profilePath);
        URL file = requireNonNull(Importer.class.getResource("simple-profile.yaml"));
        normative = Document.builtIn("tosca_simple_yaml_1_3", file::openStream, problems);
        this.profiles = profiles;
        profiles.given().forEach(this::add);
    }

    private void add(Profile profile) {
        List<Document> files = new ArrayList<>();
        profile.files().forEach((name, file) -> files.add(Document.builtIn(name, file, problems)));
        builtIn.put(profile.name(), files);
    }

    public Library load(Location entry) throws IOException {
        document(entry);
        followImports(false);
        for (Location file : Carriers.filesIn(documents, profiles.carrier())) {
            profiles.carriedBy(file.file()).forEach(this::add);
        }
        followImports(true);
        List<Document> given = builtIn.values().stream().flatMap(List::stream).toList();
        for (Document document :
                Stream.concat(documents.stream(), given.stream()).toList()) {
            if (document.isBuiltIn() || !document.root().isTosca2()) {
                document.imports.add(new Document.Import("", normative));
                given.forEach(profile -> document.imports.add(new Document.Import("", profile)));
            }
        }
        documents.add(normative);
        documents.addAll(given);
        return new Library(documents, normative);
    }

    /** Profiles wait for the second round, since the model's own files say which of them it carries. */
    private void followImports(boolean profilesToo) throws IOException {
        for (int i = 0; i < documents.size(); i++) {
            Document document = documents.get(i);
            document.imports.clear();
            for (Element definition : document.root().get("imports").items()) {
                if (profilesToo || !definition.has("profile")) {
                    follow(document, unnamed(definition));
                }
            }
        }
    }

    /** Simple Profile 1.0 gives each import a name, which nothing refers to. */
    private static Element unnamed(Element definition) {
        boolean named = !definition.isTosca2()
                && definition.isMap()
                && definition.entries().size() == 1
                && !Keynames.IMPORT.fits(definition);
        return named ? definition.entries().iterator().next() : definition;
    }

    private void follow(Document from, Element definition) throws IOException {
        Keynames.IMPORT.checkIfLong(definition);
        Element prefix = definition.get(definition.isTosca2() ? "namespace" : "namespace_prefix");
        String namespace = prefix.exists() ? prefix.string() : "";
        if (namespace == null || definition.has("repository")) {
            return;
        }
        if (definition.has("profile") && definition.has("url")) {
            definition.problem("an import has a url or a profile, not both; remove one");
        }
        Document imported = definition.has("profile")
                ? profile(definition.get("profile"))
                : file(requireNonNull(from.location), definition.getOrSelf(definition.isTosca2() ? "url" : "file"));
        if (imported != null) {
            from.imports.add(new Document.Import(namespace, imported));
        }
    }

    private @Nullable Document profile(Element named) throws IOException {
        String name = named.string();
        if (name == null) {
            return null;
        } else if (builtIn.containsKey(name)) {
            // Each built-in file imports all the others.
            return builtIn.get(name).get(0);
        }
        Location location = profilePath.find(name);
        if (location == null) {
            named.problem("unknown profile " + name + "; pass the folder that holds it with --profile-path");
            return null;
        }
        return document(location);
    }

    private @Nullable Document file(Location from, Element named) throws IOException {
        String url = named.string();
        if (url == null) {
            return null;
        }
        Location location = from.resolve(url.replaceFirst("^file:", ""));
        if (url.contains("://")) {
            named.unsupported("importing from a URL", "copy the file into the model and import it by its path");
        } else if (location.confined() && location.escapes()) {
            named.problem("import " + url + " is outside the model's folder; move it inside");
        } else if (!location.isFile()) {
            named.problem("there is no file " + location.shown() + "; give its path from the file that imports it");
        } else if (documents.size() >= MAX_FILES
                && !loaded.containsKey(location.file().toRealPath())) {
            named.problem("the model has more than " + MAX_FILES + " files; merge some");
        } else {
            return document(location);
        }
        return null;
    }

    private Document document(Location location) throws IOException {
        Path identity = location.file().toRealPath();
        Document document = loaded.get(identity);
        if (document == null) {
            document = Document.read(location, problems);
            loaded.put(identity, document);
            documents.add(document);
        }
        return document;
    }
}
