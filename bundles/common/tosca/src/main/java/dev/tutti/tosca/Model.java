package dev.tutti.tosca;

import dev.tutti.tosca.internal.load.ArtifactFiles;
import dev.tutti.tosca.internal.load.Origin;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** A model that has been read. If it is an archive, that stays open until this is closed. */
public final class Model implements AutoCloseable {
    private final Topology topology;
    private final Map<String, Value> givenInputs;
    private final List<Problem> obstacles;
    private final Origin origin;
    private final ArtifactFiles files;
    private final @Nullable OpenInputs open;

    Model(
            Topology topology,
            Map<String, Value> givenInputs,
            List<Problem> obstacles,
            Origin origin,
            ArtifactFiles files,
            @Nullable OpenInputs open) {
        this.open = open;
        this.files = files;
        this.obstacles = obstacles;
        this.topology = topology;
        this.givenInputs = givenInputs;
        this.origin = origin;
    }

    public Topology topology() {
        return topology;
    }

    /** The folder that artifacts' files are relative to, which may be inside a zip file system. */
    public Path root() {
        return origin.entry().root();
    }

    /** The folder that holds an artifact's file: {@link #root()}, unless it belongs to a profile on the profile path. */
    public Path rootOf(String file) {
        return files.rootOf(file);
    }

    /** The path of an artifact's file from {@link #rootOf}. */
    public String pathOf(String file) {
        return files.pathOf(file);
    }

    /** The entry file's path from the root. */
    public String entry() {
        return origin.entry().path();
    }

    /** The paths from the root of the files that it was read from: not those of profiles, inputs or artifacts. */
    public SortedSet<String> files() {
        return origin.entry().opened().paths();
    }

    /** The values that came from {@link Inputs}, without the defaults. */
    public Map<String, Value> givenInputs() {
        return givenInputs;
    }

    /** Null if it was read with none. */
    public @Nullable OpenInputs openInputs() {
        return open;
    }

    /** What is valid TOSCA, and yet keeps the model from being deployed. With any, the topology may lack parts. */
    public List<Problem> obstacles() {
        return obstacles;
    }

    @Override
    public void close() throws IOException {
        origin.close();
    }
}
