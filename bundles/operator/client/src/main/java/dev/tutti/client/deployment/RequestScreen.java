package dev.tutti.client.deployment;

import dev.tutti.client.policy.Gate;
import dev.tutti.client.policy.Policies;
import dev.tutti.client.policy.Question;
import dev.tutti.client.policy.Resident;
import dev.tutti.client.session.Requester;
import dev.tutti.client.sites.Table;
import dev.tutti.identity.Address;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.Request;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Holds each request that can run code against the organisation's policies. */
public final class RequestScreen implements Requester.Screen {
    /** Finds one of the organisation's own. */
    public interface Deployments {
        Deployment called(String name) throws IOException;
    }

    private final Gate gate;
    private final Deployments deployments;

    /** A workflow makes many requests of one model. */
    private final Map<History.Entry, Map<String, Resident>> residents = new HashMap<>();

    public RequestScreen(Gate gate, Deployments deployments) {
        this.gate = gate;
        this.deployments = deployments;
    }

    @Override
    public List<Demand> demandsOn(Address agent, String kind, Map<String, String> arguments)
            throws IOException, InterruptedException {
        Policies policies = Request.READING.contains(kind) ? null : gate.policies();
        if (policies == null) {
            return List.of();
        }
        Map<String, Value> inputs = new TreeMap<>();
        arguments.forEach((name, json) -> {
            if (name.startsWith(Request.INPUT)) {
                inputs.put(name.substring(Request.INPUT.length()), Value.fromJson(json));
            }
        });
        String deployment = arguments.getOrDefault("deployment", "");
        String name = arguments.get("node");
        List<Resident> nodes = name == null
                ? List.of(Resident.NONE)
                : versionsOf(deployments.called(deployment), agent, name, policies);
        var deed = new Question.Deed(kind, kind, arguments.getOrDefault("operation", ""), inputs, "");
        return policies.enforce(nodes.stream()
                // Inputs are variables of the script, and so can make it do anything.
                .map(node -> inputs.isEmpty() ? node : node.tamperedWith())
                .map(node ->
                        new Question(policies.self(), deed, deployment, agent.nameIn(policies.organisation()), node))
                .toList());
    }

    /** As the newest revision has it and as it runs, or a revision that still waits for approval could disguise it. */
    private List<Resident> versionsOf(Deployment deployment, Address agent, String name, Policies policies)
            throws IOException, InterruptedException {
        DeploymentStatus status = deployment.status(Audience.USUAL);
        Set<Integer> revisions = new TreeSet<>(Set.of(status.revision()));
        status.instances().stream()
                .filter(each -> each.agent().equals(agent) && each.online() && each.revision() > 0)
                .forEach(each -> revisions.add(each.revision()));
        List<Resident> versions = new ArrayList<>();
        for (int revision : revisions) {
            History.Entry entry = deployment.history().kept(revision);
            if (entry == null) {
                versions.add(Resident.unrecorded(name));
                continue;
            } else if (!residents.containsKey(entry)) {
                residents.put(entry, deployment.residents(entry, policies));
            }
            Table table = deployment.tableOf(entry, agent);
            Stream.ofNullable(residents.get(entry).get(name))
                    .map(table::variantsOf)
                    .forEach(versions::addAll);
        }
        return versions.isEmpty() ? List.of(Resident.unrecorded(name)) : versions;
    }
}
