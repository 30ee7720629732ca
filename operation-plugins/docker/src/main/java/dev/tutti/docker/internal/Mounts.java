package dev.tutti.docker.internal;

import static java.util.stream.Collectors.joining;

import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns {@code volumes}, as Compose writes them, into the engine's options. */
record Mounts(Names names, OperationContext operation) {
    private static final String DATA = "$TUTTI_DATA";
    private static final Pattern VOLUME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]*");

    /** An empty source stands for an anonymous volume. */
    private record Mount(String source, String target, String mode) {}

    /** {@code declared} are the paths that the image itself asks a volume for. */
    List<String> options(List<?> volumes, List<String> declared) throws OperationFailedException {
        Map<String, Mount> byTarget = new TreeMap<>();
        declared.forEach(target -> byTarget.put(normal(target), new Mount("", target, "")));
        for (Object volume : volumes) {
            Mount mount = read(volume);
            if (!mount.target().startsWith("/")) {
                throw new OperationFailedException(
                        "'" + mount.target() + "' in 'volumes' must be an absolute path in the container");
            }
            byTarget.put(normal(mount.target()), mount);
        }
        List<String> options = new ArrayList<>();
        for (Mount mount : byTarget.values()) {
            options.add(option(sourceOf(mount), normal(mount.target()), mount.mode()));
        }
        return options;
    }

    /** Only {@code --volume} takes every mode, and only {@code --mount} takes a colon. */
    static String option(String source, String target, String mode) {
        if (!(source + target).contains(":")) {
            return "--volume=" + source + ":" + target + (mode.isEmpty() ? "" : ":" + mode);
        }
        return Stream.of("type=" + (source.startsWith("/") ? "bind" : "volume"), "source=" + source, "target=" + target)
                .map(field -> '"' + field.replace("\"", "\"\"") + '"')
                .collect(joining(",", "--mount=", List.of(mode.split(",")).contains("ro") ? ",readonly" : ""));
    }

    private static Mount read(@Nullable Object volume) throws OperationFailedException {
        if (volume instanceof Map<?, ?> map) {
            if (!Set.of("type", "source", "target", "read_only").containsAll(map.keySet())
                    || (map.containsKey("type")
                            && !List.of("bind", "volume").contains(String.valueOf(map.get("type"))))) {
                throw new OperationFailedException(
                        "an item of 'volumes' takes source, target and read_only, and no more");
            }
            var fields = new Fields(map);
            boolean readOnly = !fields.find("read_only").orElse("false").equals("false");
            return new Mount(fields.find("source").orElse(""), fields.get("target"), readOnly ? "ro" : "");
        }
        String text = Fields.text(volume, "an item of 'volumes'");
        String[] parts = text.split(":", -1);
        return switch (parts.length) {
            case 1 -> new Mount("", text, "");
            case 2, 3 -> new Mount(parts[0], parts[1], parts.length == 3 ? parts[2] : "");
            default ->
                throw new OperationFailedException(
                        "'" + text + "' in 'volumes' has too many colons; write it as {source: ..., target: ...}");
        };
    }

    private String sourceOf(Mount mount) throws OperationFailedException {
        String source = mount.source();
        if (source.isEmpty()) {
            return names.volumeAt(normal(mount.target()));
        } else if (VOLUME.matcher(source).matches()) {
            return names.shared(source);
        } else if ((source + "/").startsWith(DATA + "/")) {
            source = operation.environment().get("TUTTI_DATA") + source.substring(DATA.length());
        } else if (!source.startsWith("/") && !source.startsWith(".")) {
            throw new OperationFailedException("'" + source + "' in 'volumes' is neither a volume's name nor a path"
                    + " that starts with /, ./ or " + DATA);
        }
        File path = operation.workFolder().resolve(source).normalize().toFile();
        // Docker's daemon makes a missing folder that the agent may not; Podman says that it is missing.
        boolean unused = path.mkdirs();
        return path.toString();
    }

    private static String normal(String target) {
        return Path.of(target).normalize().toString();
    }
}
