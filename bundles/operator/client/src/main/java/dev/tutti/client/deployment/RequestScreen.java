package dev.tutti.client.deployment;

import dev.tutti.client.policy.Gate;
import dev.tutti.client.policy.Policies;
import dev.tutti.client.policy.Question;
import dev.tutti.client.policy.Resident;
import dev.tutti.client.session.Requester;
import dev.tutti.identity.Address;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.Request;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Holds each request that can run code against the organisation's policies. */
public final class RequestScreen implements Requester.Screen {
    /** Finds one of the organisation's own. */
    public interface Deployments {
        Deployment called(String name) throws IOException;
    }

    private final Gate gate;
    private final Deployments deployments;

    /** A workflow makes many requests of one model. */
    private final Map<String, Map<String, Resident>> residents = new HashMap<>();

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
        Resident node = name == null ? Resident.NONE : residentOf(deployment, name, policies);
        var deed = new Question.Deed(kind, kind, arguments.getOrDefault("operation", ""), inputs, "");
        return policies.enforce(new Question(
                policies.self(),
                deed,
                deployment,
                agent.nameIn(policies.organisation()),
                // Inputs are variables of the script, and so can make it do anything.
                inputs.isEmpty() ? node : node.tamperedWith()));
    }

    private Resident residentOf(String deployment, String name, Policies policies)
            throws IOException, InterruptedException {
        Map<String, Resident> all = residents.get(deployment);
        if (all == null) {
            all = deployments.called(deployment).residents(policies);
            residents.put(deployment, all);
        }
        return all.getOrDefault(name, Resident.unrecorded(name));
    }
}
