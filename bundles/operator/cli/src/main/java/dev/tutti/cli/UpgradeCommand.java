package dev.tutti.cli;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.upgrade.RuntimeModel;
import dev.tutti.client.upgrade.RuntimePackage;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "upgrade",
        description = {
            "Give an agent another runtime. Its workloads keep running, and one that is offline gets it later.",
            "A runtime that does not start or does not reach the broker is rolled back. This is the deployment"
                    + " runtime.AGENT: `tutti undeploy` goes back to the factory runtime."
        },
        footer = "  tutti agent upgrade tutti-agent-1.1.0-arm64.tar.gz --to pumps")
final class UpgradeCommand extends Revising {
    @Parameters(paramLabel = "RUNTIME", description = "The agent's tar.gz, or a folder such as /opt/tutti.")
    Path runtime;

    @Option(names = "--to", paramLabel = "AGENT", required = true, description = "The agent.")
    String agent;

    @Mixin
    RolloutOptions rollout;

    @Override
    public Integer call() throws IOException, InterruptedException, InvalidModelException {
        if (agent.contains("/")) {
            throw new RefusedException("all instances of an agent are given the same runtime; name the agent, as in "
                    + agent.replaceFirst("/[^@]*", ""));
        }
        try (RuntimePackage files = RuntimePackage.read(runtime);
                Operator operator = dial()) {
            String own = operator.session().self().address().organisation();
            Address address = Address.parse(agent, own);
            if (!address.organisation().equals(own)) {
                throw new RefusedException("only " + address.organisation() + " can upgrade " + address);
            }
            Deployment deployment =
                    operator.deployment(DeploymentId.runtimeOf(address).id());
            return conclude(
                    deployment, new RuntimeModel(files, address, rollout.policies(), operator).deploy(deployment));
        }
    }
}
