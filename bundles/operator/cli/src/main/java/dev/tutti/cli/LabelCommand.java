package dev.tutti.cli;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.settings.LabelsModel;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Role;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "label",
        description = {
            "Set or remove labels of one instance, or of all of an agent's. One that is offline gets them later.",
            "It takes an admin, since labels decide what runs where. This is the deployment labels.AGENT, for"
                    + " `tutti status`, `history`, `approve` and `rollback`."
        },
        footer = "  tutti agent label store/0142 site=berlin --remove trial")
final class LabelCommand extends Revising {
    @Parameters(index = "0", paramLabel = "AGENT", description = "Such as store/0142, or store for all its instances.")
    String name;

    @Parameters(index = "1..*", paramLabel = "K=V", description = "A label to set.")
    Map<String, String> labels = new LinkedHashMap<>();

    @Option(names = "--remove", paramLabel = "K", description = "A label to take away, wherever it came from.")
    List<String> removed = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException, InvalidModelException {
        Map<String, String> changes = changes();
        String own = tutti().home.organisation(tutti().as);
        String full = name.contains("@") ? name : name + "@" + own;
        Instance one = name.contains("/") ? Instance.parse(full) : null;
        Address agent = one == null ? Address.parse(full) : one.address();
        if (!agent.organisation().equals(own)) {
            throw new RefusedException("only an admin of " + agent.organisation() + " can label " + agent);
        }
        try (Operator operator = dial()) {
            operator.session().require(Role.ADMIN);
            if (one != null && !operator.roster().instancesOf(agent).contains(one)) {
                throw new RefusedException("there is no instance " + one + "; `tutti agents` lists them");
            }
            instance = instance == null && one != null ? one.toString() : instance;
            Deployment deployment =
                    operator.deployment(DeploymentId.labelsOf(agent).id());
            Proposal proposal = LabelsModel.deploy(deployment, agent, one == null ? Instance.ALL : one.name(), changes);
            List<Instance> concerned = one == null ? operator.roster().instancesOf(agent) : List.of(one);
            if (!noWait && !requireAll && concerned.stream().noneMatch(operator.roster()::isOnline)) {
                terminal().note(full + " is offline, and gets the labels when it is back.");
                noWait = true;
            }
            return conclude(deployment, proposal);
        }
    }

    private Map<String, String> changes() {
        if (labels.isEmpty() && removed.isEmpty()) {
            throw new ParameterException(spec.commandLine(), "give a label such as site=berlin, or --remove site");
        } else if (labels.containsValue("")) {
            throw new ParameterException(spec.commandLine(), "a label needs a value; --remove K takes one away");
        } else if (!Collections.disjoint(labels.keySet(), removed)) {
            throw new ParameterException(spec.commandLine(), "a label is both set and removed; do one of the two");
        }
        Map<String, String> changes = new LinkedHashMap<>(labels);
        removed.forEach(label -> changes.put(label, ""));
        return changes;
    }
}
