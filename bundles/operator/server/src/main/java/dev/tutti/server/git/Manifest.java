package dev.tutti.server.git;

import dev.tutti.client.model.AgentNames;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Names;
import dev.tutti.planner.split.Strategy;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/**
 * A commit's {@code tutti.yaml}.
 *
 * @param prune whether a deployment that it no longer lists may be deleted
 */
record Manifest(Map<DeploymentId, Entry> deployments, boolean prune) {
    static final String FILE = "tutti.yaml";

    private static final String DEPLOYMENTS = "deployments";
    private static final String INPUTS = "inputs";
    private static final String INSTANCE_INPUTS = "instance_inputs";
    private static final int MOST = 1_000;

    /**
     * One deployment.
     *
     * @param key as it is written
     * @param namesOwner if not, it is taken to be the reader's
     * @param model its path from the top of the repository
     * @param values of its inputs
     * @param instanceInputs the same of its file of inputs by instance, if it has one
     * @param prune whether its nodes may be deleted
     * @param spared whether it says itself that they may not
     */
    record Entry(
            String key,
            boolean namesOwner,
            String model,
            Yaml values,
            @Nullable String instanceInputs,
            @Nullable String agent,
            Strategy strategy,
            boolean prune,
            boolean spared) {

        /** The model's reader takes them as they stand in the file, so that it can point at one that is wrong. */
        Inputs inputs(Path checkout) {
            return new Inputs(Map.of(), checkout.resolve(FILE), values, Map.of(), true);
        }
    }

    static Manifest at(Clone clone, String commit, String reader) throws IOException, InvalidModelException {
        try (TreeWalk file =
                TreeWalk.forPath(clone.repository(), FILE, clone.commit(commit).getTree())) {
            if (file == null || !Checkout.isFile(file.getFileMode())) {
                throw new InvalidModelException(
                        List.of(
                                new Problem(
                                        new Position(FILE, 1, 1),
                                        "there is no such file at the top of the repository; add one, as in deployments: {app: {model: app}}")));
            }
            List<Object> key = List.of(file.getObjectId(0), reader);
            Manifest manifest = clone.manifests().getIfPresent(key);
            if (manifest == null) {
                manifest = read(clone.repository().open(file.getObjectId(0)).openStream(), reader);
                clone.manifests().put(key, manifest);
            }
            return manifest;
        }
    }

    /** {@code reader} is the organisation whose server reads it. */
    static Manifest read(InputStream text, String reader) throws IOException, InvalidModelException {
        return Yaml.read(FILE, text, top -> {
            top.allowOnly(List.of("organisation", "prune", DEPLOYMENTS));
            Yaml named = top.get("organisation");
            Optional<String> owner =
                    named.text().flatMap(name -> checked(named, () -> Names.check("organisation", name)));
            boolean prune = top.get("prune").flag(false);
            List<Yaml> listed = top.get(DEPLOYMENTS).entries();
            if (!top.get(DEPLOYMENTS).exists()) {
                top.problem("it has no deployments; if there are to be none, write deployments: {}");
            } else if (listed.size() > MOST) {
                top.get(DEPLOYMENTS)
                        .key()
                        .problem("there are more than " + MOST + " deployments; move some to another repository");
            }
            boolean shared = listed.stream().anyMatch(each -> each.name().contains("@"));
            Map<DeploymentId, Entry> deployments = new LinkedHashMap<>();
            for (Yaml each : listed) {
                boolean namesOwner = named.exists() || each.name().contains("@");
                if (shared && !namesOwner) {
                    each.key()
                            .problem("each organisation's server would take " + each.name() + " for its own; write "
                                    + each.name() + "@ORG");
                }
                checked(each.key(), () -> DeploymentId.parse(each.name(), owner.orElse(reader)))
                        .ifPresent(id -> {
                            if (deployments.put(id, entry(each, id, namesOwner, prune)) != null) {
                                each.key().problem(id + " is listed twice; remove one");
                            }
                        });
            }
            return new Manifest(deployments, prune);
        });
    }

    private static Entry entry(Yaml at, DeploymentId id, boolean namesOwner, boolean prune) {
        at.allowOnly(List.of("model", INPUTS, INSTANCE_INPUTS, "agent", "strategy", "prune"));
        at.get(INPUTS).entries();
        String model = at.get("model").text().orElse("");
        if (!at.get("model").exists()) {
            at.key().problem(at.name() + " has no model; add model: PATH");
        } else if (!checked(at.get("model"), () -> Checkout.isInside(model)).orElse(true)) {
            at.get("model").problem("the model must be in the repository; give its path from the top");
        }
        Optional<String> sites = at.get(INSTANCE_INPUTS).text();
        if (sites.isPresent()
                && !checked(at.get(INSTANCE_INPUTS), () -> Checkout.isInside(sites.get()))
                        .orElse(true)) {
            at.get(INSTANCE_INPUTS).problem("the file must be in the repository; give its path from the top");
        }
        Yaml agent = at.get("agent");
        boolean prunes = at.get("prune").flag(prune);
        Map<String, Strategy> strategies = new LinkedHashMap<>();
        Stream.of(Strategy.values()).forEach(each -> strategies.put(each.word(), each));
        return new Entry(
                at.name(),
                namesOwner,
                model,
                at.get(INPUTS),
                sites.orElse(null),
                agent.text()
                        .flatMap(name -> checked(agent, () -> new AgentNames(id.owner()).apply(name)))
                        .orElse(null),
                at.get("strategy")
                        .oneOf("strategy", strategies.keySet())
                        .map(strategies::get)
                        .orElse(Strategy.DEFAULT),
                prunes,
                !prunes && at.get("prune").exists());
    }

    private static <T> Optional<T> checked(Yaml at, Supplier<T> check) {
        try {
            return Optional.of(check.get());
        } catch (IllegalArgumentException e) {
            at.problem(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }
}
