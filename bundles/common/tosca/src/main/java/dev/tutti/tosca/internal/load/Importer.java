package dev.tutti.tosca.internal.load;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.Fetcher;
import dev.tutti.tosca.Profile;
import dev.tutti.tosca.Profiles;
import dev.tutti.tosca.internal.grammar.Keynames;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import java.io.IOException;
import java.net.URL;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loads a file and all that it imports (TOSCA 2.0 section 6.8; Simple Profile 1.3 section 3.6.8). */
public final class Importer {
    private static final int MAX_FILES = 1000;

    /** The names under which the Simple Profile's types are published for TOSCA 2.0 (sections 6.7.2 and 6.8.3). */
    private static final Set<String> SIMPLE_PROFILE =
            Set.of("org.oasis-open.tosca.simple:2.0", "org.oasis-open.simple:2.0");

    private final Problems problems;
    private final Downloads downloads;
    private final ProfilePath profilePath;
    private final Document normative;
    private final Profiles profiles;
    private final Map<String, List<Document>> builtIn = new LinkedHashMap<>();
    private final Map<Path, Document> loaded = new HashMap<>();
    private final List<Document> documents = new ArrayList<>();

    public Importer(Profiles profiles, List<Path> profilePath, Fetcher fetcher, Problems problems) {
        this.downloads = new Downloads(fetcher, problems);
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
        if (namespace == null) {
            return;
        }
        if (definition.has("profile") && definition.has("url")) {
            definition.problem("an import has a url or a profile, not both; remove one");
        } else if (definition.has("profile") && definition.has("repository")) {
            definition.problem("only an import with a url can have a repository; remove one of the two");
        }
        Document imported = definition.has("profile") ? profile(definition.get("profile")) : file(from, definition);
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
        try {
            Path entry = location == null ? profiles.elsewhere(name) : null;
            location = entry == null
                    ? location
                    : Location.in(entry.resolveSibling(""), String.valueOf(entry.getFileName()));
        } catch (NoSuchFileException e) {
            named.problem("unknown profile " + name + "; " + e.getReason());
            return null;
        }
        if (location == null && SIMPLE_PROFILE.contains(name)) {
            return normative;
        } else if (location == null) {
            named.problem("unknown profile " + name + "; "
                    + Problems.nearestOr(
                            name,
                            Stream.concat(builtIn.keySet().stream(), profilePath.names().stream())
                                    .toList(),
                            "pass the folder that holds it with --profile-path"));
            return null;
        }
        return document(location);
    }

    /** Section 6.8.2.2. */
    private @Nullable Document file(Document from, Element definition) throws IOException {
        Element named = definition.getOrSelf(definition.isTosca2() ? "url" : "file");
        Element repository = from.repository(definition.get("repository"), documents.get(0));
        String written = named.string();
        if (written == null
                || (definition.has("repository") && !repository.getOrSelf("url").isScalar())) {
            return null;
        }
        Address address = new Address(from, written);
        if (repository.exists() && address.hasScheme()) {
            named.problem("an import from a repository is a path in it; remove the scheme, or the repository");
            return null;
        } else if (repository.exists()) {
            Document owner = documents.stream()
                    .filter(each -> each.source.equals(repository.source()))
                    .findFirst()
                    .orElseThrow();
            address = new Address(owner, repository.getOrSelf("url").text()).within(written);
        }

        String url = address.url();
        if (url == null) {
            return local(address.location(), named);
        } else if (documents.size() >= MAX_FILES) {
            return tooMany(named);
        }
        Document fetched = downloads.get(url, from, named, repository);
        if (fetched != null && !documents.contains(fetched)) {
            documents.add(fetched);
        }
        return fetched;
    }

    private @Nullable Document local(Location location, Element named) throws IOException {
        if (location.escapes()) {
            named.problem("import " + named.text()
                    + " is outside the model's folder; move it inside, or give as MODEL a folder that holds both files,"
                    + " with a " + Origin.META + " that names the entry file as Entry-Definitions");
        } else if (!location.isFile()) {
            named.problem("there is no file " + location.shown() + "; give its path from the file that imports it");
        } else if (documents.size() >= MAX_FILES
                && !loaded.containsKey(location.file().toRealPath())) {
            return tooMany(named);
        } else {
            return document(location);
        }
        return null;
    }

    private Document document(Location location) throws IOException {
        Path identity = location.used().file().toRealPath();
        Document document = loaded.get(identity);
        if (document == null) {
            document = Document.read(location, problems);
            loaded.put(identity, document);
            documents.add(document);
        }
        return document;
    }

    private static @Nullable Document tooMany(Element named) {
        named.problem("the model has more than " + MAX_FILES + " files; merge some");
        return null;
    }
}
