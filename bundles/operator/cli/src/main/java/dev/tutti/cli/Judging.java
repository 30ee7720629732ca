package dev.tutti.cli;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.consent.Verdicts;
import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Address;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Parameters;

/** A command that gives the organisation's verdict on a deployment. */
abstract class Judging extends Action {
    @Parameters(paramLabel = "ID", description = "The deployment; another organisation's is ID@ORG.")
    String id;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        try (Operator operator = dial()) {
            Approvable deployment = operator.ownOrHosted(id);
            return judge(operator, deployment, new Verdicts(operator.session(), deployment));
        } catch (RefusedException e) {
            if (id.contains("@") || !String.valueOf(e.getMessage()).startsWith("there is no deployment")) {
                throw e;
            }
            throw new RefusedException(e.getMessage() + "; name another organisation's as " + id + "@ORG");
        }
    }

    /** Returns the exit code. */
    abstract int judge(Operator operator, Approvable deployment, Verdicts verdicts)
            throws IOException, InterruptedException;

    static String names(Set<Address> agents) {
        return agents.stream().map(Address::toString).collect(joining(", "));
    }

    int told(String what, Set<Address> agents) throws IOException {
        return print(
                () -> Shapes.object(
                        "id",
                        id,
                        "agents",
                        agents.stream().map(Address::toString).toList()),
                () -> List.of(id + ": " + what + " " + names(agents)));
    }
}
