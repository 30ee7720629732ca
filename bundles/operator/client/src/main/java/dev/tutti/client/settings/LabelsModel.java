package dev.tutti.client.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.model.Source;
import dev.tutti.identity.Address;
import dev.tutti.identity.SentLabels;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The labels of an agent's instances, as a deployment of one node. So they get all that deployments do. */
public final class LabelsModel {
    /** The agent and whoever approves read the file. The input repeats it, so that the next change starts from it. */
    private static final String TEXT = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              inputs:
                labels: {type: string}
              node_templates:
                labels:
                  type: tosca.nodes.Root
                  interfaces:
                    Standard:
                      operations:
                        create: &taken
                          implementation:
                            primary: {type: tutti.artifacts.Settings, file: %s}
                        delete: *taken
            """.formatted(SentLabels.FILE);

    private static final String INPUT = "labels";

    private LabelsModel() {}

    /**
     * Changes some labels, and keeps the others.
     *
     * @param instance its name, or {@link Instance#ALL}
     * @param changes see {@link SentLabels}
     */
    public static Proposal deploy(Deployment deployment, Address agent, String instance, Map<String, String> changes)
            throws IOException, InterruptedException, InvalidModelException {
        Path folder = Files.createTempDirectory("tutti-labels");
        try {
            Deployment.ModelSupplier model =
                    earlier -> sourceIn(folder, sentIn(earlier).with(instance, changes));
            Proposal proposal = deployment.deploy(model, agent.name(), LabelsModel::keepsTheOthers);
            return !proposal.isNew() && deployment.status(Audience.USUAL).hasGoneWrong()
                    ? deployment.retry(false)
                    : proposal;
        } finally {
            Disk.REAL.delete(folder);
        }
    }

    private static boolean keepsTheOthers(Proposal proposal) throws RefusedException {
        if (!proposal.caveat().isEmpty()) {
            throw new RefusedException(
                    "nothing was changed: the record of the labels that were set before is lost, so this would undo them."
                            + " Run it where they were last set, or `tutti undeploy` the labels' deployment and set them all again");
        }
        return true;
    }

    private static SentLabels sentIn(Map<String, Value> inputs) throws IOException {
        return inputs.get(INPUT) instanceof Value.Text text
                ? Json.read(SentLabels.class, text.value().getBytes(UTF_8))
                : SentLabels.NONE;
    }

    private static Source sourceIn(Path folder, SentLabels labels) throws IOException, InvalidModelException {
        byte[] json = Json.write(labels);
        Files.write(folder.resolve(SentLabels.FILE), json);
        return Source.read(
                Files.writeString(folder.resolve("service.yaml"), TEXT),
                List.of(),
                new Inputs(Map.of(INPUT, new String(json, UTF_8)), null, Map.of(), true));
    }
}
