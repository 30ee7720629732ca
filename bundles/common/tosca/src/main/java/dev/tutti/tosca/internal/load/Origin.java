package dev.tutti.tosca.internal.load;

import dev.tutti.tosca.Tarball;
import dev.tutti.tosca.internal.yaml.Encoding;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the entry file of a model that is a file, a folder or a CSAR (TOSCA 2.0 section 17).
 *
 * @param lone whether the model was given as one file, which may lie among files that are not its own
 * @param archive open for as long as the model's files are needed
 */
public record Origin(Location entry, boolean lone, @Nullable FileSystem archive) implements Closeable {
    public static final String META = "TOSCA.meta";

    private static final Pattern SERVICE =
            Pattern.compile("^[\"']?(service|topology)_template[\"']? *:", Pattern.MULTILINE);
    private static final Set<String> USUAL_NAMES = Set.of("service.yaml", "service.yml", "main.yaml", "main.yml");
    private static final int MAX_PEEK = 64 << 20;

    public static Origin open(Path model) throws InvalidModelException, IOException {
        if (Files.isDirectory(model)) {
            return new Origin(entryOf(Location.in(model, "")), false, null);
        } else if (!Files.exists(model)) {
            throw invalid(model.toString(), "there is no such file or folder; check the path");
        }
        String magic = peek(model, 4);
        boolean zip = magic.equals("PK\3\4") || magic.equals("PK\5\6");
        if (!zip && !Tarball.is(model)) {
            return new Origin(Location.in(model.resolveSibling(""), String.valueOf(model.getFileName())), true, null);
        }
        FileSystem archive;
        try {
            archive = Zips.open(zip ? model : Zips.from(model));
        } catch (ZipException e) {
            throw invalid(model.toString(), String.valueOf(e.getMessage()));
        }
        try {
            return new Origin(entryOf(top(new Location(archive.getPath("/"), model + "/", ""))), false, archive);
        } catch (ZipException | EOFException e) {
            archive.close();
            throw damaged(model);
        } catch (InvalidModelException | IOException e) {
            archive.close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        if (archive != null) {
            archive.close();
        }
    }

    /** The start of a file, to look for a key without parsing it. */
    static String peek(Path file, int length) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Encoding.decode(in.readNBytes(length));
        }
    }

    static boolean isYaml(String name) {
        return name.endsWith(".yaml") || name.endsWith(".yml");
    }

    /** People zip the folder rather than its contents. */
    private static Location top(Location zip) throws IOException {
        List<String> names = names(zip.root());
        if (names.size() != 1
                || names.contains("TOSCA-Metadata")
                || !Files.isDirectory(zip.root().resolve(names.get(0)))) {
            return zip;
        }
        return new Location(zip.root().resolve(names.get(0)), zip.shownRoot() + names.get(0) + "/", "");
    }

    private static Location entryOf(Location folder) throws InvalidModelException, IOException {
        Location named = Meta.in(folder).entry();
        return named != null ? named : obviousEntry(folder);
    }

    /** Section 17.3 wants exactly one YAML file; a working folder also has types, inputs and playbooks. */
    private static Location obviousEntry(Location folder) throws InvalidModelException, IOException {
        List<String> all = names(folder.root()).stream()
                .filter(name -> isYaml(name)
                        && folder.resolve(name).isFile()
                        && !folder.resolve(name).escapes())
                .toList();
        List<String> services = new ArrayList<>();
        for (String name : all) {
            if (all.size() == 1
                    || SERVICE.matcher(peek(folder.resolve(name).file(), MAX_PEEK))
                            .find()) {
                services.add(name);
            }
        }
        List<String> best = services.size() > 1
                ? services.stream().filter(USUAL_NAMES::contains).toList()
                : services;
        if (best.size() == 1) {
            return folder.resolve(best.get(0));
        }
        String found = services.isEmpty()
                ? "no YAML file at the top has a service template"
                : "several files have a service template (" + String.join(", ", services) + ")";
        throw invalid(
                folder.shownRoot().replaceFirst("(?<=.)/$", ""),
                found + "; name the file itself, or as Entry-Definitions in " + META);
    }

    private static List<String> names(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name -> !name.startsWith(".") && !name.equals("__MACOSX"))
                    .sorted()
                    .toList();
        }
    }

    /** What a zip file holds is only checked as it is read. */
    public static InvalidModelException damaged(Path model) {
        return invalid(model.toString(), "an entry of this zip file is damaged; pack it again");
    }

    private static InvalidModelException invalid(String file, String message) {
        return new InvalidModelException(List.of(new Problem(new Position(file, 1, 1), message)));
    }
}
