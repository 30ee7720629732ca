package dev.tutti.tosca.internal.load;

import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.Artifact;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Gives every local artifact a path under the model's root, also one that belongs to a profile elsewhere. */
public final class ArtifactFiles {
    private final Path root;
    private final Map<Address, Location> found = new HashMap<>();
    private final Map<Location, Boolean> escaping = new HashMap<>();

    /** The folders of profiles, each with the start of the paths that lead into it. */
    private final Map<Path, String> mounts = new LinkedHashMap<>();

    ArtifactFiles(Path root) {
        this.root = root;
    }

    /** The folder that holds an artifact's file, and that it may not lead out of. */
    public Path rootOf(String file) {
        return mountOf(file).map(Map.Entry::getKey).orElse(root);
    }

    /** Its path from that folder. */
    public String pathOf(String file) {
        return file.substring(
                mountOf(file).map(mount -> mount.getValue().length()).orElse(0));
    }

    String add(Address address, Element at) {
        Location location = found.computeIfAbsent(address, Address::location);
        if (escaping.computeIfAbsent(location, Location::escapes)) {
            at.problem("artifact " + address.text()
                    + " is outside the model's folder; move it inside and give a relative path");
        } else if (location.path().isEmpty()
                || address.text().isEmpty()
                || address.text().indexOf(0) >= 0) {
            at.problem("this names no file; give the artifact's path");
        }
        return isRoot(location.root())
                ? location.path()
                : mounts.computeIfAbsent(location.root(), first -> Artifact.PROFILES + (mounts.size() + 1) + "/")
                        + location.path();
    }

    private boolean isRoot(Path folder) {
        return folder.equals(root)
                || folder.toAbsolutePath()
                        .normalize()
                        .equals(root.toAbsolutePath().normalize());
    }

    private Optional<Map.Entry<Path, String>> mountOf(String file) {
        return mounts.entrySet().stream()
                .filter(mount -> file.startsWith(mount.getValue()))
                .findFirst();
    }
}
