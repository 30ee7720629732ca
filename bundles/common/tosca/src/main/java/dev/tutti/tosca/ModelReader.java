package dev.tutti.tosca;

import dev.tutti.tosca.internal.load.Importer;
import dev.tutti.tosca.internal.load.Library;
import dev.tutti.tosca.internal.load.Origin;
import dev.tutti.tosca.internal.load.Shelf;
import dev.tutti.tosca.internal.template.Blueprint;
import dev.tutti.tosca.internal.template.Catalogue;
import dev.tutti.tosca.internal.template.Composition;
import dev.tutti.tosca.internal.template.DeclaredArtifacts;
import dev.tutti.tosca.internal.template.InputValues;
import dev.tutti.tosca.internal.values.Retrial;
import dev.tutti.tosca.internal.yaml.Composer;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.internal.yaml.Problems;
import dev.tutti.tosca.internal.yaml.Source;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipException;

/** Reads TOSCA 2.0 and Simple Profile 1.0 to 1.3. It keeps nothing between reads, so threads can share it. */
public final class ModelReader {
    private final Profiles builtIn;
    private final List<Path> profilePath;
    private final Fetcher fetcher;

    /** The profile path lists the folders in which a profile that is not built in is looked for. */
    public ModelReader(List<Profile> builtIn, List<Path> profilePath) {
        this(() -> builtIn, profilePath);
    }

    public ModelReader(Profiles builtIn, List<Path> profilePath) {
        this(builtIn, profilePath, Fetcher.NONE);
    }

    /** Only a reader that is given a fetcher can import from a URL. */
    public ModelReader(Profiles builtIn, List<Path> profilePath, Fetcher fetcher) {
        this.fetcher = fetcher;
        this.builtIn = builtIn;
        this.profilePath = List.copyOf(profilePath);
    }

    /**
     * Reads a YAML file, a folder or a CSAR. The files of artifacts need not exist.
     *
     * @throws InvalidModelException with all that is wrong with the model or the inputs, also if one is not there
     */
    public Model read(Path model, Inputs inputs) throws InvalidModelException, IOException {
        Origin origin = Origin.open(model);
        try {
            return read(origin, inputs);
        } catch (UncheckedIOException e) {
            origin.close();
            throw e.getCause();
        } catch (ZipException | EOFException e) {
            origin.close();
            throw Origin.damaged(model);
        } catch (InvalidModelException | IOException | RuntimeException e) {
            origin.close();
            throw e;
        }
    }

    /** Those that a file's types declare, whether or not a node is of them. Their files need not exist. */
    public List<Artifact> artifactsOfTypes(Path file) throws InvalidModelException, IOException {
        Origin origin = Origin.open(file);
        try {
            Problems problems = new Problems();
            Library library = new Importer(builtIn, profilePath, fetcher, problems).load(origin.entry());
            List<Artifact> artifacts = DeclaredArtifacts.in(Blueprint.of(library));
            problems.throwIfAny();
            if (!problems.obstacles().isEmpty()) {
                throw new InvalidModelException(problems.obstacles());
            }
            return artifacts;
        } finally {
            origin.close();
        }
    }

    private Model read(Origin origin, Inputs inputs) throws InvalidModelException, IOException {
        Problems problems = new Problems();
        Library library = new Importer(builtIn, profilePath, fetcher, problems).load(origin.entry());
        if (!library.main().exists()) {
            problems.throwIfAny();
        }
        Blueprint blueprint = Blueprint.of(library);
        InputValues values = blueprint.inputs();
        values.keep(inputs.earlier());
        Path file = inputs.file();
        if (file != null) {
            Source source = new Source(file.toString(), problems);
            Yaml piece = inputs.piece();
            if (piece != null) {
                values.take(piece.element().copyFor(source));
            } else if (Files.exists(file) && !Files.isDirectory(file)) {
                Composer.compose(source, Files.newInputStream(file)).ifPresent(values::take);
            } else {
                Element.nothing(source).problem("there is no such file of inputs; check the path");
            }
        }
        inputs.typed().forEach(values::take);
        values.leaveOpen(inputs.open());
        values.bind(inputs.complete());

        Catalogue catalogue = new Catalogue(
                new Shelf(origin, library, profilePath),
                (other, own) -> new Importer(builtIn, profilePath, fetcher, own)
                        .load(other)
                        .partOf(library),
                problems);
        var composition = new Composition(blueprint, values, catalogue);
        Topology topology = composition.topology();
        problems.throwIfAny();
        List<Problem> obstacles = problems.obstacles();
        Set<String> open = values.fallbacks().keySet();
        return new Model(
                topology,
                values.given(),
                obstacles,
                origin,
                library.files(),
                open.isEmpty() ? null : new OpenInputs(values, new Retrial(topology, composition.clauses(), open)));
    }
}
