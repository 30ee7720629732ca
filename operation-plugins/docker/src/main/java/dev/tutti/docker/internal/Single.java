package dev.tutti.docker.internal;

import static java.util.stream.Collectors.joining;

import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.process.Tool;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A node that is one container. */
record Single(Engine engine, Names names, Settings settings) implements Service {
    @Override
    public Containers containers() {
        return new Containers(engine, "dev.tutti.node=" + names.node(), false);
    }

    @Override
    public void create() throws OperationFailedException, IOException, InterruptedException {
        new Images(engine, settings.credentials()).prepare(List.of(settings.image()), containers());
    }

    @Override
    public void start() throws OperationFailedException, IOException, InterruptedException {
        List<Container> before = containers().list();
        var output = new Output(engine);
        Fields properties = settings.properties();
        Images.Image image = new Images(engine, settings.credentials()).obtain(settings.image());
        var networks = new Networks(engine, names);
        Map<String, String> networkIds = networks.obtain(properties.texts("networks"));
        List<String> joined = List.copyOf(networkIds.keySet());

        List<String> options = new ArrayList<>(List.of("create", "--name=" + names.node(), "--log-driver=json-file"));
        Output.limits(engine.client()).forEach((name, value) -> options.add("--log-opt=" + name + "=" + value));
        options.add("--label=" + containers().label());
        options.add("--label=" + names.deploymentLabel());
        options.addAll(settings.options(engine.client()));
        options.addAll(new Mounts(names, engine.operation()).options(properties.items("volumes"), image.volumes()));
        options.addAll(networks.options(joined.get(0)));
        List<String> operands = new ArrayList<>(List.of(settings.image()));
        operands.addAll(properties.texts("command"));

        String fingerprint = fingerprint(List.of(
                options,
                operands,
                List.of(image.id()),
                joined,
                networkIds.values(),
                settings.environment().keySet(),
                settings.comparableValues()));
        options.add("--label=" + Container.FINGERPRINT + "=" + fingerprint);
        Tool create = Variables.passedTo(engine, options, settings.environment(), operands);
        // One that has never run may lack a network. After a power cut, Podman may hold one in no state to start from.
        Optional<Container> kept = before.stream()
                .filter(each -> each.fingerprint().equals(fingerprint) && (each.isRunning() || each.hasExited()))
                .findFirst();
        if (kept.isEmpty()) {
            containers().remove();
            engine.run(create);
            for (String network : joined.subList(1, joined.size())) {
                networks.connect(network, names.node());
            }
        }
        engine.run("start", kept.map(Container::id).orElse(names.node()));
        containers().awaitStarted(before, output);
    }

    @Override
    public void stop() throws OperationFailedException, IOException, InterruptedException {
        containers().stop();
    }

    @Override
    public void delete() throws OperationFailedException, IOException, InterruptedException {
        containers().remove();
    }

    private static String fingerprint(List<Collection<String>> parts) {
        return Names.digest(parts.stream().map(part -> String.join("\0", part)).collect(joining("\0\0")));
    }
}
