package dev.tutti.client.plugin;

import dev.tutti.client.RefusedException;
import dev.tutti.client.model.Published;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.Profile;
import dev.tutti.tosca.Profiles;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tutti's own types, and those of plugins: in the model's plugin nodes first, then along the profile path. */
public record KnownTypes(List<Profile> given, Published published) implements Profiles {
    /** Each entry of the path is a jar, or a folder with jars at its top. */
    public static KnownTypes along(List<Path> profilePath) throws IOException {
        return along(profilePath, Published.NONE);
    }

    public static KnownTypes along(List<Path> profilePath, Published published) throws IOException {
        Map<String, Profile> profiles = new LinkedHashMap<>(Map.of(TuttiTypes.PROFILE.name(), TuttiTypes.PROFILE));
        for (Path entry : profilePath) {
            for (Path file : Files.isDirectory(entry) ? Disk.list(entry) : List.of(entry)) {
                if (Files.isRegularFile(file)
                        && (file.equals(entry) || file.toString().endsWith(".jar"))) {
                    profilesIn(file).forEach(profile -> profiles.putIfAbsent(profile.name(), profile));
                }
            }
        }
        return new KnownTypes(List.copyOf(profiles.values()), published);
    }

    /** Only a published profile has an organisation in its name, so no other makes a command dial. */
    @Override
    public @Nullable Path elsewhere(String name) throws IOException {
        try {
            return name.contains("@") ? published.entryOf(name) : null;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while fetching " + name);
        }
    }

    @Override
    public String carrier() {
        return TuttiTypes.PLUGIN;
    }

    @Override
    public List<Profile> carriedBy(Path artifact) throws IOException {
        return profilesIn(artifact);
    }

    private static List<Profile> profilesIn(Path file) throws IOException {
        try {
            return PluginJar.read(file).profiles();
        } catch (RefusedException notAPlugin) {
            return List.of();
        }
    }
}
