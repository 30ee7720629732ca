package dev.tutti.client.plugin;

import dev.tutti.client.Home;
import dev.tutti.client.RefusedException;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.ModelReader;
import dev.tutti.tosca.Profile;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.spi.FileSystemProvider;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.osgi.framework.Version;

/**
 * What a bundle's jar says of itself. None of its code is loaded.
 *
 * @param name its symbolic name
 * @param types its TOSCA files, by their names in the jar
 */
public record PluginJar(String name, String version, SortedMap<String, byte[]> types) {
    private static final Pattern TYPES = Pattern.compile("TOSCA-INF/[^/]+\\.ya?ml");
    private static final int LARGEST_FILE = 16 << 20;

    /** The usual search for it would open every jar on the class path. */
    private static final FileSystemProvider ZIP =
            ServiceLoader.load(ModuleLayer.boot(), FileSystemProvider.class).stream()
                    .map(ServiceLoader.Provider::get)
                    .filter(provider -> provider.getScheme().equals("jar"))
                    .findFirst()
                    .orElseThrow();

    /** Throws {@link RefusedException} unless it is a bundle. The file may be inside an archive. */
    public static PluginJar read(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new NoSuchFileException(file.toString());
        }
        try (FileSystem jar = ZIP.newFileSystem(file, Map.of())) {
            Attributes headers = headersIn(jar.getPath(JarFile.MANIFEST_NAME));
            String name = headers.getValue("Bundle-SymbolicName");
            if (name == null) {
                throw new RefusedException(file + " is not an OSGi bundle: its manifest has no Bundle-SymbolicName;"
                        + " build it with bnd, as examples/plugin does");
            }
            SortedMap<String, byte[]> types = new TreeMap<>();
            for (Path entry : Disk.list(jar.getPath("TOSCA-INF"))) {
                if (TYPES.matcher(entry.toString()).matches()) {
                    if (Files.size(entry) > LARGEST_FILE) {
                        throw new RefusedException(file + "/" + entry + " is larger than 16 MiB; split it");
                    }
                    types.put(entry.toString(), Files.readAllBytes(entry));
                }
            }
            String version = Objects.requireNonNullElse(headers.getValue("Bundle-Version"), "0.0.0");
            return new PluginJar(name.split(";", 2)[0].strip(), version.strip(), types);
        } catch (ZipException | UnsupportedOperationException e) {
            throw new RefusedException(file + " is not a jar, or is damaged; build it again");
        }
    }

    private static Attributes headersIn(Path manifest) throws IOException {
        if (!Files.exists(manifest)) {
            return new Attributes();
        }
        try (InputStream text = Files.newInputStream(manifest)) {
            return new Manifest(text).getMainAttributes();
        }
    }

    public boolean isOlderThan(String other) {
        return Version.parseVersion(version).compareTo(Version.parseVersion(other)) < 0;
    }

    /** A model that uses a faulty type would otherwise be the first to show it. */
    public void checkTypes(Path jar, List<Path> profilePath) throws InvalidModelException, IOException {
        KnownTypes known = KnownTypes.along(
                Stream.concat(Stream.of(jar), profilePath.stream()).toList());
        try (FileSystem files = ZIP.newFileSystem(jar, Map.of())) {
            for (String entry : types.keySet()) {
                new ModelReader(known, List.of())
                        .read(files.getPath(entry), Inputs.NONE)
                        .close();
            }
        }
    }

    /** Keeps the jar for its types, which models on this machine then see. */
    public void keep(Path jar, Home home) throws IOException {
        Path kept = home.plugins().resolve(Digests.of(name) + ".jar");
        if (types.isEmpty()) {
            Files.deleteIfExists(kept);
        } else {
            Path draft = Files.createTempFile(Files.createDirectories(home.plugins()), "draft", "");
            Disk.REAL.publish(Files.copy(jar, draft, StandardCopyOption.REPLACE_EXISTING), kept);
        }
    }

    /** Named after the bundle; none if it brings no types. */
    public List<Profile> profiles() {
        Map<String, Profile.File> files = new LinkedHashMap<>();
        types.forEach((entry, text) -> files.put(name + "/" + entry, () -> new ByteArrayInputStream(text)));
        return files.isEmpty() ? List.of() : List.of(new Profile(name, files));
    }
}
