package dev.tutti.cli;

import static java.util.Objects.requireNonNull;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.AgentFolder;
import dev.tutti.client.enrolment.Bootstraps;
import dev.tutti.client.image.AgentRuntime;
import dev.tutti.client.image.Image;
import dev.tutti.client.summary.Shapes;
import dev.tutti.protocol.bootstrap.Bootstrap;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.settings.SettingsFile;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "image",
        description = {
            "Put the agent, its service and a bootstrap identity into a root file system or a disk image.",
            "Each gateway that boots from it makes its own key, and waits for `tutti agent accept`."
        },
        footer = "  tutti agent image raspios.img --agent store --runtime tutti-agent-1.0.0-arm64.tar.gz")
final class ImageCommand extends Administering {
    @Parameters(paramLabel = "ROOT", description = "A folder, or a disk image with an ext4 root.")
    Path root;

    @Option(
            names = "--agent",
            paramLabel = "NAME",
            required = true,
            description = "The agent that the gateways become instances of.")
    String agent;

    @Option(
            names = "--runtime",
            paramLabel = "FILE",
            description = "The agent's tar.gz. Default: the agent of this CLI, which needs Java in the root.")
    @Nullable
    Path runtime;

    @Option(names = "--settings", paramLabel = "FILE", description = "An agent.yaml for all of the gateways.")
    @Nullable
    Path settings;

    @Option(names = "--uses", paramLabel = "N", description = "How many gateways it may enrol. Default: 100.")
    int uses = Bootstraps.USUAL_USES;

    @Option(names = "--valid", paramLabel = "TIME", converter = Span.class, description = "For how long. Default: 30d.")
    Duration life = Bootstraps.USUAL_LIFE;

    @Option(names = "--partition", paramLabel = "N", description = "The root, in a disk image that has several.")
    @Nullable
    Integer partition;

    @Option(names = "--overlay", description = "Write ROOT as a new tar.gz, to be unpacked over a root.")
    boolean overlay;

    private final Map<String, byte[]> seeds = new TreeMap<>();
    private @Nullable AgentRuntime files;

    @Override
    void check() throws IOException, InvalidModelException {
        if (overlay && partition != null) {
            throw new ParameterException(spec.commandLine(), "an overlay has no partitions; leave out --partition");
        }
        if (settings != null) {
            if (!SettingsFile.read(settings).site().name().isEmpty()) {
                throw new RefusedException(settings + " would give all gateways the same name; set a gateway's name in"
                        + " tutti/agent.yaml on its boot partition");
            }
            seeds.put(SettingsFile.NAME, Files.readAllBytes(settings));
        }
        files = runtime == null
                ? AgentRuntime.installed(Tutti.installation().resolve("agent"))
                : AgentRuntime.packaged(runtime);
    }

    @Override
    boolean worksOffline() {
        return true;
    }

    @Override
    int administer(Operator operator, Administration administration) throws IOException, InterruptedException {
        AgentRuntime packed = requireNonNull(files);
        try (Image image = overlay ? Image.overlay(root, packed) : Image.open(root, partition, packed)) {
            List<String> lines = new ArrayList<>(image.advice());
            var bootstraps = new Bootstraps(administration);
            Bootstrap bootstrap = bootstraps.issue(agent, uses, life);
            publish(administration);
            try {
                addSeeds(bootstrap, operator.session().keyring());
                image.write(seeds);
            } catch (IOException e) {
                bootstraps.revoke(bootstrap.name());
                publish(administration);
                throw e;
            }
            lines.add(
                    0,
                    root + " is ready, and holds the key of " + bootstrap.name() + ", which can enrol "
                            + Texts.count(uses, "gateway") + ". Once they have booted: tutti agent accept");
            return print(
                    () -> Shapes.object("root", root.toString(), "name", bootstrap.name(), "uses", uses), () -> lines);
        }
    }

    private void addSeeds(Bootstrap bootstrap, Keyring keyring) throws IOException {
        Path folder = Files.createTempDirectory("tutti-seed");
        try {
            AgentFolder.writeSeed(folder, bootstrap, keyring.fleet(), keyring.directories());
            for (Path file : Disk.list(folder)) {
                seeds.put(String.valueOf(file.getFileName()), Files.readAllBytes(file));
            }
        } finally {
            Disk.REAL.delete(folder);
        }
    }
}
