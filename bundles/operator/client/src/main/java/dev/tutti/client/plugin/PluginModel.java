package dev.tutti.client.plugin;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.model.Source;
import dev.tutti.client.session.Roster;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.Request;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One plugin on one agent, as a deployment of one {@code tutti.nodes.Plugin}. So it gets all that deployments do. */
public record PluginModel(String plugin, String agent) {
    private static final int LONGEST_ID = 63;
    private static final int DIGEST_LENGTH = 8;
    private static final String TEXT = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                plugin:
                  type: tutti.nodes.Plugin
                  artifacts:
                    bundle: plugin.jar
            """;

    /** No name of a bundle has two dots in a row, so no other pair has this id. */
    public String deployment() {
        String id = "plugin." + agent + ".." + plugin;
        return id.length() <= LONGEST_ID
                ? id
                : id.substring(0, LONGEST_ID - DIGEST_LENGTH) + Digests.of(id).substring(0, DIGEST_LENGTH);
    }

    public List<InstalledPlugin> onOnlineInstances(Operator operator) throws IOException, InterruptedException {
        Roster roster = operator.roster();
        return roster
                .instancesOf(
                        new Address(agent, operator.session().self().address().organisation()))
                .stream()
                .filter(roster::isOnline)
                .flatMap(each ->
                        InstalledPlugin.of(
                                each,
                                true,
                                requireNonNull(roster.presenceOf(each)).facts())
                                .stream())
                .filter(found -> found.name().equals(plugin))
                .toList();
    }

    public void installAgain(Instance instance, Operator operator) throws IOException, InterruptedException {
        operator.requester()
                .ask(
                        instance,
                        Request.INVOKE,
                        Map.of("deployment", deployment(), "node", "plugin", "operation", "Standard.create"));
    }

    /** {@code policies} are lines of the topology. */
    public Proposal install(Path jar, String policies, Deployment deployment)
            throws IOException, InterruptedException, InvalidModelException {
        Path folder = Files.createTempDirectory("tutti-plugin");
        try {
            Files.copy(jar, folder.resolve("plugin.jar"));
            Files.writeString(folder.resolve("service.yaml"), TEXT + policies);
            try (Source source = Source.read(folder, List.of(), Inputs.NONE)) {
                Proposal proposal = deployment.deploy(any -> source, agent, any -> true);
                // Whoever installs the same jar again has mended what it lacked.
                return !proposal.isNew() && deployment.status(Audience.USUAL).hasGoneWrong()
                        ? deployment.retry(false)
                        : proposal;
            }
        } finally {
            Disk.REAL.delete(folder);
        }
    }
}
