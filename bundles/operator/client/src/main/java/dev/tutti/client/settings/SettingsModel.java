package dev.tutti.client.settings;

import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.model.Source;
import dev.tutti.identity.Address;
import dev.tutti.identity.Fleet;
import dev.tutti.settings.FleetFile;
import dev.tutti.settings.SettingsFile;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An agent's settings and fleet file, as a deployment of one node. So they get all that deployments do. */
public final class SettingsModel {
    /** The agent and whoever approves read the files. The inputs repeat them, so that one which is left out is kept. */
    private static final String TEXT = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              inputs:
                agent.yaml: {type: string, required: false}
                fleet.json: {type: string, required: false}
              node_templates:
                settings:
                  type: tosca.nodes.Root
                  interfaces:
                    Standard:
                      operations:
                        create:
                          implementation:
                            primary: {type: tutti.artifacts.Settings, file: sent}
                        delete:
                          implementation:
                            primary: {type: tutti.artifacts.Settings, file: sent}
            """;

    private final Map<String, byte[]> files = new HashMap<>();
    private @Nullable Fleet fleet;

    /** Throws unless the files that are given are sound, and a member of {@code own} may go on to that fleet. */
    public SettingsModel(@Nullable Path settings, @Nullable Path fleetFile, Fleet joined, String own)
            throws IOException, InvalidModelException {
        if (settings != null) {
            byte[] content = contentOf(settings);
            SettingsFile.readForAll(settings.toString(), content);
            files.put(SettingsFile.NAME, content);
        }
        if (fleetFile != null) {
            fleet = FleetFile.read(fleetFile.toString(), contentOf(fleetFile));
            FleetFile.checkSuccession(fleetFile.toString(), joined, fleet, own);
            files.put(Fleet.FILE, Json.write(fleet));
        }
    }

    private static byte[] contentOf(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException(file + " is a folder; name the file in it");
        }
        return Files.readAllBytes(file);
    }

    /** The one that is given; once it is deployed, the one that the revision has. */
    public @Nullable Fleet fleet() {
        return fleet;
    }

    /** {@code kept} is told the name of a file that was left out, and stays as it was last sent. */
    public Proposal deploy(Deployment deployment, Address agent, Consumer<String> kept)
            throws IOException, InterruptedException, InvalidModelException {
        Path folder = Files.createTempDirectory("tutti-settings");
        try {
            Proposal proposal =
                    deployment.deploy(earlier -> sourceIn(folder, earlier, kept), agent.name(), any -> true);
            // Whoever sends the same files again has mended what they lacked.
            return !proposal.isNew() && deployment.status(Audience.USUAL).hasGoneWrong()
                    ? deployment.retry(false)
                    : proposal;
        } finally {
            Disk.REAL.delete(folder);
        }
    }

    /** A folder needs no closing, so neither does its source. */
    private Source sourceIn(Path folder, Map<String, Value> earlier, Consumer<String> kept)
            throws IOException, InvalidModelException {
        for (String name : List.of(SettingsFile.NAME, Fleet.FILE)) {
            if (!files.containsKey(name) && earlier.get(name) instanceof Value.Text text) {
                files.put(name, Base64.getDecoder().decode(text.value()));
                kept.accept(name);
            }
        }
        Path sent = Files.createDirectories(folder.resolve("sent"));
        Files.write(sent.resolve(SettingsFile.NAME), new byte[0]);
        Map<String, String> inputs = new HashMap<>();
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Files.write(sent.resolve(file.getKey()), file.getValue());
            inputs.put(file.getKey(), Base64.getEncoder().encodeToString(file.getValue()));
        }
        fleet = files.containsKey(Fleet.FILE) ? Fleet.readFrom(sent) : null;
        return Source.read(
                Files.writeString(folder.resolve("service.yaml"), TEXT),
                List.of(),
                new Inputs(inputs, null, Map.of(), true));
    }
}
