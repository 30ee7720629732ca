package dev.tutti.cli;

import dev.tutti.cli.print.Terminal;
import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.model.AgentNames;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Fleet;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.planner.split.Placement;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command has at hand. Its result is the exit code. */
@Command(sortOptions = false, abbreviateSynopsis = true, footerHeading = "%nExample:%n")
abstract class Action implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    Tutti tutti() {
        return (Tutti) spec.root().userObject();
    }

    Terminal terminal() {
        return tutti().terminal;
    }

    Operator dial() throws IOException {
        return Operator.dial(tutti().home, tutti().as, new PahoTransport(), tutti().timeout);
    }

    /** How a command that needs no fleet reads the names of agents: as the caller would deploy them. */
    Placement.Agents agents(@Nullable String fallback) throws IOException {
        String owner = tutti().as != null
                ? tutti().as
                : tutti().home.organisations().stream().findFirst().orElse(null);
        return new Placement.Agents(fallback, new AgentNames(owner));
    }

    int printFingerprints(Fleet fleet) throws IOException {
        List<Map<String, @Nullable Object>> rows = fleet.organisations().entrySet().stream()
                .map(each -> Shapes.object(
                        "organisation", each.getKey(), "fingerprint", Fleet.fingerprintOf(each.getValue())))
                .toList();
        return print(() -> rows, () -> Texts.table(rows, "organisation", "fingerprint"));
    }

    /** Prints a result in the form that was asked for. */
    int print(Supplier<Object> json, Supplier<List<String>> text) throws IOException {
        if (tutti().json) {
            terminal().json(json.get());
        } else {
            terminal().print(text.get());
        }
        return Tutti.DONE;
    }
}
