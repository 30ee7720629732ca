package dev.tutti.cli;

import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Move;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.settings.SettingsModel;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Role;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.settings.FleetFile;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "configure",
        description = {
            "Send an agent new settings or a new fleet file. It needs no restart, and one that is offline gets them later.",
            "A change that loses the connection is undone. This is the deployment settings.AGENT, for `tutti status`,"
                    + " `history`, `approve` and `rollback`. A file that is left out stays as it was last sent."
        },
        footer = "  tutti agent configure store --settings agent.yaml --fleet fleet.json")
final class ConfigureCommand extends Revising {
    @Parameters(paramLabel = "AGENT", description = "One of your organisation's agents.")
    String agent;

    @Option(names = "--settings", paramLabel = "FILE", description = "An agent.yaml for all its instances.")
    @Nullable
    Path settings;

    @Option(names = "--fleet", paramLabel = "FILE", description = "A fleet.json, with a new broker or a new partner.")
    @Nullable
    Path fleet;

    @Override
    public Integer call() throws IOException, InterruptedException, InvalidModelException {
        if (settings == null && fleet == null) {
            throw new ParameterException(spec.commandLine(), "give --settings FILE, --fleet FILE or both");
        }
        Home home = tutti().home;
        String own = home.organisation(tutti().as);
        Address address = addressIn(own);
        Fleet joined = home.keyringOf(own).fleet();
        var model = new SettingsModel(settings, fleet, joined, own);
        try (Operator operator = dial()) {
            operator.session().require(Role.ADMIN);
            Deployment deployment =
                    operator.deployment(DeploymentId.settingsOf(address).id());
            Proposal proposal = model.deploy(
                    deployment, address, name -> terminal().note("The " + name + " that was last sent goes with it."));
            Fleet next = model.fleet();
            if (next != null && !FleetFile.haveOneBroker(joined, next)) {
                return move(operator, next, deployment, proposal);
            } else if (next != null && !next.equals(joined)) {
                terminal().note("This home has another fleet file; `tutti org join` takes the new one.");
            }
            return conclude(deployment, proposal);
        }
    }

    private Address addressIn(String own) throws RefusedException {
        if (agent.contains("/")) {
            throw new RefusedException("all instances of an agent are sent the same files; name the agent, as in "
                    + agent.replaceFirst("/[^@]*", ""));
        }
        Address address = Address.parse(agent, own);
        if (!address.organisation().equals(own)) {
            throw new RefusedException("only an admin of " + address.organisation() + " can configure " + address);
        }
        return address;
    }

    private int move(Operator from, Fleet next, Deployment deployment, Proposal proposal)
            throws IOException, InterruptedException {
        int code;
        if (noWait) {
            code = conclude(deployment, proposal);
        } else {
            terminal().note("Following on this broker, and on " + String.join(", ", next.brokers()) + ".");
            try (Operator to = Operator.dial(tutti().home, tutti().as, next, new PahoTransport(), tutti().timeout)) {
                var move = new Move(from, to, deployment.id().id());
                code = pursue(deployment, (audience, view) -> move.follow(proposal, audience, view));
            }
        }
        if (code == Tutti.DONE) {
            terminal()
                    .note(
                            "Once every agent has been sent the new fleet file, `tutti org join` it, and run `tutti org"
                                    + " publish`. Keep the old broker until `tutti agents` shows all instances on the new one.");
        }
        return code;
    }
}
