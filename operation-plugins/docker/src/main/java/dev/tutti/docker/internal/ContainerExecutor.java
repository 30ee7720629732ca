package dev.tutti.docker.internal;

import static java.util.Objects.requireNonNull;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.operation.Reach;
import dev.tutti.api.process.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Runs containers. It remembers nothing: what there is, the engine says, by names and labels. */
@Component
public final class ContainerExecutor implements Executor {
    private static final String BUILTIN = "tutti.artifacts.Containers";
    private static final String SERVICE = "tutti.artifacts.ImageService";
    private static final String IMAGE = "tosca.artifacts.Deployment.Image.Container.Docker";

    private final Processes processes;
    private final String home;

    @Activate
    public ContainerExecutor(@Reference Processes processes, BundleContext context) {
        this.processes = processes;
        home = requireNonNull(context.getProperty("tutti.agent.home"), "tutti.agent.home is not set");
    }

    @Override
    public Set<String> artifactTypes() {
        return Set.of(BUILTIN, SERVICE, IMAGE);
    }

    @Override
    public Reach reach() {
        return Reach.CONTAINERS;
    }

    @Override
    public Map<String, String> execute(OperationContext operation)
            throws OperationFailedException, IOException, InterruptedException {
        var engine = new Engine(Client.find(), processes, operation);
        Names names = Names.of(Path.of(home).toRealPath(), operation.environment());
        if (operation.artifactTypes().contains(SERVICE)) {
            perform(new Single(engine, names, Settings.ofImage(operation)), engine, names);
        } else if (operation.artifactTypes().contains(IMAGE)) {
            return new Task(engine, names, Settings.ofImage(operation)).run();
        } else if (operation.artifactName().equals("compose")) {
            perform(new Compose(engine, names), engine, names);
        } else {
            perform(new Single(engine, names, Settings.ofContainer(operation)), engine, names);
        }
        return Map.of();
    }

    private static void perform(Service service, Engine engine, Names names)
            throws OperationFailedException, IOException, InterruptedException {
        String operation = engine.operation().operation();
        switch (operation) {
            case "create" -> service.create();
            case "start" -> service.start();
            case "check" -> service.containers().check();
            case "stop" -> service.stop();
            case "delete" -> {
                service.delete();
                new Networks(engine, names).removeIfUnused();
            }
            default -> throw new OperationFailedException("a container has no operation '" + operation + "'");
        }
    }
}
