package dev.tutti.client.upgrade;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.model.Source;
import dev.tutti.client.session.Roster;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.Presence;
import dev.tutti.storage.RuntimeFolder;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An agent's runtime, as a deployment of one {@code tutti.nodes.Runtime}. So it gets all that deployments do, by its {@code policies}: lines of the topology. */
public record RuntimeModel(RuntimePackage runtime, Address agent, String policies, Operator operator) {
    /** The files are the implementation, which an agent reads in place. Other artifacts it would copy. */
    private static final String TEXT = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                runtime:
                  type: tutti.nodes.Runtime
                  interfaces:
                    Standard:
                      operations:
                        create:
                          implementation:
                            primary: {type: tutti.artifacts.Runtime, file: %s}
                            timeout: 31536000
                          inputs: {slot: '%s', dates: {%s}, repeats: %d}
            """;

    public Proposal deploy(Deployment deployment) throws IOException, InterruptedException, InvalidModelException {
        Roster roster = operator.roster();
        if (!roster.agents().contains(agent)) {
            throw new RefusedException("there is no agent " + agent + "; `tutti agents` lists them");
        }
        String built = runtime.folder().architecture();
        for (Instance instance : roster.instancesOf(agent)) {
            String actual = factsOf(instance, roster).get("arch");
            if (built != null && actual != null && !built.equals(actual)) {
                throw new RefusedException(RuntimeFolder.mismatch(built, instance.toString(), actual));
            }
        }
        Proposal proposal = propose(deployment, 0);
        if (proposal.isNew()) {
            return proposal;
        }
        DeploymentStatus status = deployment.status(Audience.USUAL);
        if (status.hasGoneWrong()) {
            return deployment.retry(false);
        }
        // One may have gone over to its factory runtime since. Only a changed input runs the operation again.
        boolean strayed = roster.instancesOf(agent).stream()
                .filter(roster::isOnline)
                .anyMatch(each -> !runtime.slot().equals(factsOf(each, roster).get("runtime.slot")));
        return status.succeeded() && strayed ? propose(deployment, status.revision()) : proposal;
    }

    private static Map<String, String> factsOf(Instance instance, Roster roster) {
        Presence presence = roster.presenceOf(instance);
        return presence == null ? Map.of() : presence.facts();
    }

    private Proposal propose(Deployment deployment, int repeats)
            throws IOException, InterruptedException, InvalidModelException {
        String dates = runtime.dates().entrySet().stream()
                .map(date -> "'" + date.getKey().replace("'", "''") + "': " + date.getValue())
                .collect(joining(", "));
        Path model = Files.writeString(
                runtime.scratch().resolve("service.yaml"),
                TEXT.formatted(RuntimeFolder.IN_A_MODEL, runtime.slot(), dates, repeats) + policies);
        try (Source source = Source.read(model, List.of(), Inputs.NONE)) {
            return deployment.deploy(any -> source, agent.name(), any -> true);
        }
    }
}
