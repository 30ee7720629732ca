package dev.tutti.settings;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides which of a gateway's files count. Settings lie in layers: each seed's over those before it, and the agent's
 * own over them all. Of any other file there is one: the agent's own, which at first boot it copies from a seed.
 *
 * @param home the agent's folder
 * @param seeds the folders that the image and the boot partition may have
 */
public record Sources(Path home, List<Path> seeds) {
    public static final String VARIABLE = "TUTTI_SEEDS";

    /** Windows hides the ending that its editor adds. */
    private static final List<String> SPELLINGS = List.of(SettingsFile.NAME, "agent.yml", SettingsFile.NAME + ".txt");

    /** With the seeds that {@code TUTTI_SEEDS} lists, if it is set. */
    public static Sources of(Path home) {
        return of(home, System.getenv());
    }

    public static Sources of(Path home, Map<String, String> environment) {
        return new Sources(
                home,
                Stream.of(environment.getOrDefault(VARIABLE, "").split(":"))
                        .filter(folder -> !folder.isEmpty())
                        .map(folder -> Path.of(folder).toAbsolutePath().normalize())
                        .toList());
    }

    /** The top layer, and the only one that can change while the agent runs. It need not exist. */
    public Path ownSettings() {
        return home.resolve(SettingsFile.NAME);
    }

    static Optional<Path> settingsIn(Path seed) {
        return SPELLINGS.stream()
                .map(seed::resolve)
                .filter(file -> !Files.notExists(file))
                .findFirst();
    }

    /** The file of that name in the last seed that has one. */
    public Optional<Path> seeded(String name) {
        return seeds.stream()
                .map(seed -> seed.resolve(name))
                .filter(Files::exists)
                .reduce((earlier, later) -> later);
    }
}
