package dev.tutti.client.deployment;

import dev.tutti.client.model.Source;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.split.Outputs;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Works out a model's outputs from what the instances that have not left report. */
record OutputValues(DeploymentId id, Archive archive, Watch watch, Set<Instance> left) {

    Map<String, Value> of(History history, DeploymentStatus status, Audience audience)
            throws IOException, InterruptedException {
        Details details = archive.details(history, inForce(history, status));
        if (details.outputs().isEmpty()) {
            return Map.of();
        }
        Map<String, Map<String, Map<String, String>>> values = new HashMap<>();
        UnaryOperator<String> roles = details.ledger().roles();
        watch.accounts().entrySet().stream()
                .filter(each -> !left.contains(each.getKey()))
                .sorted(Comparator.comparing((Map.Entry<Instance, Account> each) -> !audience.includes(
                                each.getKey().address(), each.getKey().name()))
                        .thenComparing(each -> -each.getValue().revision())
                        .thenComparing(each -> each.getKey().toString()))
                .forEach(each -> each.getValue()
                        .facts()
                        .forEach((name, fact) -> values.computeIfAbsent(
                                        roles.apply(id.nameOf(each.getKey().address())), any -> new HashMap<>())
                                .computeIfAbsent(name, any -> new LinkedHashMap<>())
                                .put(each.getKey().toString(), fact.value())));
        return archive.inScratch(scratch -> {
            Path file = Files.writeString(scratch.resolve("outputs.yaml"), details.outputs());
            try (Model subgraph = Source.validate(file, List.of(), Inputs.NONE)) {
                return Outputs.of(subgraph.topology(), details.outputsLineage(), values);
            }
        });
    }

    /** The newest revision, unless a failure has taken the deployment back to an earlier one. */
    private static History.Entry inForce(History history, DeploymentStatus status) {
        if (status.state() != DeploymentStatus.State.ROLLED_BACK) {
            return history.current();
        }
        int goneBackTo = status.instances().stream()
                .filter(instance -> instance.standing() == InstanceStatus.Standing.ROLLED_BACK)
                .mapToInt(InstanceStatus::revision)
                .reduce(0, Math::max);
        return history.entries().stream()
                .filter(entry -> entry.revision().number() == goneBackTo && entry.details() != null)
                .findAny()
                .orElse(history.current());
    }
}
