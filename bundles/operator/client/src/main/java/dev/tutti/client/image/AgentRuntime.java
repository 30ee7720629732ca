package dev.tutti.client.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tutti.client.RefusedException;
import dev.tutti.tosca.Tarball;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/** The files that go to {@code /opt/tutti}. */
public final class AgentRuntime {
    static final String PROGRAM = "bin/tutti-agent";

    private static final String TOP = "tutti-agent/";
    private static final String UNIT = "systemd/tutti-agent.service";
    private static final String NAME = "(?!\\.\\.?(/|$))[\\w.+@~-]+";
    private static final List<String> LIBRARIES = List.of("libstdc++.so.6", "libgcc_s.so.1", "libz.so.1");

    private final Map<String, Item.File> files;

    private AgentRuntime(Map<String, Item.File> files) throws RefusedException {
        this.files = files;
        for (String path : files.keySet()) {
            if (!path.matches(NAME + "(/" + NAME + ")*")) {
                throw new RefusedException("it has a file with the unfit name " + path);
            }
            for (int slash = path.indexOf('/'); slash > 0; slash = path.indexOf('/', slash + 1)) {
                if (files.containsKey(path.substring(0, slash))) {
                    throw new RefusedException(path.substring(0, slash) + " in it is both a file and a folder");
                }
            }
        }
        for (String needed : List.of(PROGRAM, UNIT)) {
            if (!files.containsKey(needed)) {
                throw new RefusedException("it has no " + TOP + needed);
            }
        }
    }

    /** Reads an agent's tar.gz. */
    public static AgentRuntime packaged(Path archive) throws IOException {
        String problem;
        try {
            if (Files.isDirectory(archive)) {
                throw new RefusedException("it is a folder");
            } else if (!Tarball.is(archive)) {
                throw new RefusedException("it is no tar.gz");
            }
            Map<Tarball.Entry, ByteArrayOutputStream> contents = new LinkedHashMap<>();
            Tarball.read(
                    archive,
                    1,
                    entry -> requireNonNull(contents.compute(entry, (same, old) -> new ByteArrayOutputStream())));
            Map<String, Item.File> files = new TreeMap<>();
            contents.forEach((entry, content) -> {
                if (entry.path().startsWith(TOP)) {
                    files.put(
                            entry.path().substring(TOP.length()),
                            new Item.File(entry.mode(), entry.seconds(), content.toByteArray()));
                }
            });
            return new AgentRuntime(files);
        } catch (ZipException | RefusedException e) {
            problem = e.getMessage();
        }
        throw new RefusedException(archive + " is not an agent's package: " + problem
                + ". Name a tutti-agent-VERSION-ARCH.tar.gz, as runtime-assembly/package makes them");
    }

    /** Reads the agent that came with the CLI, less its class-data archive, which fits only this machine's Java. */
    public static AgentRuntime installed(Path folder) throws IOException {
        Map<String, Item.File> files = new TreeMap<>();
        try (Stream<Path> walk = Files.walk(folder)) {
            for (Path file : walk.filter(Files::isRegularFile).toList()) {
                String path = folder.relativize(file).toString();
                long seconds = Files.getLastModifiedTime(file).toInstant().getEpochSecond();
                int mode = path.startsWith("bin/") ? Item.OPEN : Item.READABLE;
                if (!path.endsWith(".jsa")) {
                    files.put(path, new Item.File(mode, seconds, Files.readAllBytes(file)));
                }
            }
        }
        return new AgentRuntime(files);
    }

    /** Empty if it has no Java of its own. */
    Optional<Architecture> architecture() {
        return Optional.ofNullable(files.get("jre/bin/java")).flatMap(java -> Architecture.of(java.content()));
    }

    /** Those beside glibc that its Java is linked with. Some JDKs have them built in. */
    List<String> libraries() {
        String linking = linking();
        return LIBRARIES.stream()
                .filter(library -> linking.contains("\0" + library + "\0"))
                .toList();
    }

    OptionalInt newestNeeded(SymbolVersion version) {
        return version.newestIn(linking());
    }

    private String linking() {
        return files.entrySet().stream()
                .filter(file -> file.getKey().matches("jre/(bin/java|.*\\.so)"))
                .map(file -> file.getValue().content())
                .map(bytes -> new String(bytes, 0, Math.min(bytes.length, Root.LINKING_BYTES), ISO_8859_1))
                .collect(joining("\0"));
    }

    Item.File unit() {
        return plain(requireNonNull(files.get(UNIT)));
    }

    Item.Folder tree() {
        var top = new Item.Folder(Item.OPEN);
        files.forEach((path, file) -> {
            Item.Folder folder = top;
            List<String> names = List.of(path.split("/", -1));
            for (String name : names.subList(0, names.size() - 1)) {
                folder = (Item.Folder) folder.items().computeIfAbsent(name, any -> new Item.Folder(Item.OPEN));
            }
            folder.items().put(names.get(names.size() - 1), plain(file));
        });
        return top;
    }

    /** Whatever the archive says, only root may write it, and it is not setuid. */
    private static Item.File plain(Item.File file) {
        boolean runs = (file.mode() & 0b001_000_000) != 0;
        return new Item.File(runs ? Item.OPEN : Item.READABLE, file.seconds(), file.content());
    }
}
