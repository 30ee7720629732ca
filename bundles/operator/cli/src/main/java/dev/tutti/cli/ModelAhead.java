package dev.tutti.cli;

import static java.util.Objects.requireNonNull;

import dev.tutti.cli.print.Terminal;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.model.Source;
import dev.tutti.client.sites.InputsFile;
import dev.tutti.planner.split.Split;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a model while the broker is still being dialled, with the inputs that this machine last knew. It is read
 * again only if the broker knows of others.
 */
final class ModelAhead implements Deployment.ModelSupplier, AutoCloseable {
    private final ModelOptions options;
    private final Terminal terminal;
    private @Nullable Map<String, Value> readWith;
    private final @Nullable InputsFile instanceInputs;
    private Set<String> leftOpen = Set.of();
    private @Nullable Source source;
    private @Nullable InvalidModelException invalid;

    ModelAhead(ModelOptions options, ModelOptions.ByInstance byInstance, Deployment deployment, Terminal terminal)
            throws IOException, InterruptedException, InvalidModelException {
        instanceInputs = byInstance.file == null ? null : InputsFile.read(byInstance.file);
        this.terminal = terminal;
        this.options = options;
        load(deployment.lastKnownInputs());
    }

    private void load(Map<String, Value> earlierInputs) throws IOException {
        close();
        readWith = earlierInputs;
        try {
            source = Source.read(
                    options.path,
                    options.profilePath(),
                    options.tutti().published(),
                    options.inputs(earlierInputs, true),
                    instanceInputs,
                    leftOpen);
        } catch (InvalidModelException e) {
            invalid = e;
        }
    }

    @Override
    public Source read(Map<String, Value> earlierInputs) throws IOException, InvalidModelException {
        return read(earlierInputs, Set.of());
    }

    @Override
    public Source read(Map<String, Value> earlierInputs, Set<String> byInstance)
            throws IOException, InvalidModelException {
        if (!earlierInputs.equals(readWith) || !byInstance.equals(leftOpen)) {
            leftOpen = byInstance;
            load(earlierInputs);
        }
        if (source == null) {
            throw requireNonNull(invalid);
        }
        Split.idlePolicies(source.topology()).forEach(policy -> terminal.note(policy.toString()));
        return source;
    }

    @Override
    public void close() throws IOException {
        if (source != null) {
            source.close();
            source = null;
        }
    }
}
