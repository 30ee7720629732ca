package dev.tutti.cli;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.AgentFolder;
import dev.tutti.client.enrolment.Bootstraps;
import dev.tutti.client.summary.Shapes;
import dev.tutti.protocol.bootstrap.Bootstrap;
import dev.tutti.protocol.trust.Keyring;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bootstrap",
        description = "Make the identity with which the gateways of one image apply for their own.",
        footer = "  tutti agent bootstrap store --uses 50 --valid 7d --out rootfs/etc/tutti")
final class BootstrapCommand extends Administering {
    @Parameters(paramLabel = "AGENT", description = "The agent that the gateways become instances of.")
    String agent;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            required = true,
            description = "The folder that the image has as /etc/tutti.")
    Path out;

    @Option(names = "--uses", paramLabel = "N", description = "How many gateways it may enrol. Default: 100.")
    int uses = Bootstraps.USUAL_USES;

    @Option(names = "--valid", paramLabel = "TIME", converter = Span.class, description = "Default: 30d.")
    Duration life = Bootstraps.USUAL_LIFE;

    @Override
    void check() throws IOException {
        AgentFolder.checkVacantSeed(out);
    }

    @Override
    boolean worksOffline() {
        return true;
    }

    @Override
    int administer(Operator operator, Administration administration) throws IOException, InterruptedException {
        Bootstrap bootstrap = new Bootstraps(administration).issue(agent, uses, life);
        publish(administration);
        Keyring keyring = operator.session().keyring();
        AgentFolder.writeSeed(out, bootstrap, keyring.fleet(), keyring.directories());
        return print(
                () -> Shapes.object("name", bootstrap.name(), "dir", out.toString(), "uses", uses),
                () -> List.of(bootstrap.name() + " can enrol " + Texts.count(uses, "gateway")
                        + ". Once they have booted: tutti agent accept"));
    }
}
