package dev.tutti.cli;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.tutti.cli.print.TwinText;
import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.kubeedge.KubeEdgeImport;
import dev.tutti.client.session.Requester;
import dev.tutti.client.session.Session;
import dev.tutti.client.summary.Shapes;
import dev.tutti.client.twin.Changes;
import dev.tutti.client.twin.DeviceTwin;
import dev.tutti.client.twin.Twins;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "twin",
        description = "Look at the devices behind gateways, and override what is wanted of them.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            TwinCommand.Listing.class,
            TwinCommand.Get.class,
            OverrideCommand.Setting.class,
            OverrideCommand.Clearing.class,
            TwinCommand.Watch.class,
            TwinCommand.Import.class
        },
        footer = "%nExample:%n  tutti twin list%n  tutti twin set rooms kitchen target=18")
final class TwinCommand {
    static final String DEVICE = "The device's node.";
    private static final String ID = "The deployment; ID@ORG for another organisation's on your agents.";

    private TwinCommand() {}

    /** Prints a row for each value. */
    static int show(Action action, List<DeviceTwin> twins) throws IOException {
        TwinText.notes(twins).forEach(action.terminal()::note);
        return action.print(() -> shapesOf(twins), () -> TwinText.values(twins, Instant.now()));
    }

    private static Object shapesOf(List<DeviceTwin> twins) {
        return twins.stream().map(DeviceTwin::shape).toList();
    }

    @Command(
            name = "list",
            description = "List devices, with their state and their last values.",
            footer = "  tutti twin list%n  tutti twin list rooms --instance store/0142")
    static final class Listing extends Reading {
        @Parameters(arity = "0..1", paramLabel = "ID", description = ID + " Default: all.")
        @Nullable
        String id;

        @Override
        public Integer call() throws IOException, InterruptedException {
            try (Operator operator = dial()) {
                List<DeviceTwin> twins = id == null ? ofAll(operator) : of(operator, id);
                TwinText.notes(twins).forEach(terminal()::note);
                if (twins.isEmpty()) {
                    terminal().note("There are no devices" + (instance == null ? "." : " on " + instance + "."));
                }
                return print(() -> shapesOf(twins), () -> TwinText.list(twins, Instant.now()));
            }
        }

        private List<DeviceTwin> of(Operator operator, String name) throws IOException, InterruptedException {
            var twins = new Twins(operator.session(), operator.requester(), operator.ownOrHosted(name));
            return twins.refreshed(twins.reported(null, audience()));
        }

        /** From reports alone, so that a look at the whole fleet costs its links nothing. */
        private List<DeviceTwin> ofAll(Operator operator) throws IOException, InterruptedException {
            Set<String> ids = new TreeSet<>(operator.deploymentIds());
            operator.hostedIds().stream()
                    .filter(each -> !each.endsWith("@" + operator.organisation()))
                    .forEach(ids::add);
            List<Approvable> deployments = new ArrayList<>();
            for (String each : ids) {
                deployments.add(operator.ownOrHosted(each));
            }
            Requester requester = operator.requester();
            List<DeviceTwin> all = new ArrayList<>();
            for (Approvable each : deployments) {
                try {
                    all.addAll(new Twins(operator.session(), requester, each).reported(each.status(audience())));
                } catch (RefusedException unreadable) {
                    terminal().note("warning: " + unreadable.getMessage());
                }
            }
            all.removeIf(twin ->
                    !audience().includes(twin.gateway().agent(), twin.gateway().instance()));
            return all;
        }
    }

    @Command(
            name = "get",
            description =
                    "Show a device's wanted and reported values. If its gateway is offline, the last that are known.",
            footer =
                    "  tutti twin get rooms kitchen%n  tutti twin get rooms kitchen temperature --instance store/0142 --json")
    static final class Get extends Reading {
        @Parameters(index = "0", paramLabel = "ID", description = ID)
        String id;

        @Parameters(index = "1", paramLabel = "DEVICE", description = DEVICE)
        String device;

        @Parameters(index = "2..*", paramLabel = "NAME", description = "Only these values.")
        List<String> names = new ArrayList<>();

        @Override
        public Integer call() throws IOException, InterruptedException {
            try (Operator operator = dial()) {
                var twins = new Twins(operator.session(), operator.requester(), operator.ownOrHosted(id));
                return show(this, Twins.only(names, twins.refreshed(twins.reported(device, audience()))));
            }
        }
    }

    @Command(
            name = "watch",
            description = {
                "Print a line whenever a device changes, until interrupted.",
                "The gateways of a DEVICE are asked again and again. Without one, it follows their reports, which costs"
                        + " their links nothing. With --json, each line is an object."
            },
            footer = "  tutti twin watch rooms%n  tutti twin watch rooms kitchen temperature --interval 5")
    static final class Watch extends Reading {
        private static final long SHORTEST_INTERVAL = 100;

        @Parameters(index = "0", paramLabel = "ID", description = ID)
        String id;

        @Parameters(index = "1", arity = "0..1", paramLabel = "DEVICE", description = DEVICE + " Default: all.")
        @Nullable
        String device;

        @Parameters(index = "2..*", paramLabel = "NAME", description = "Only these values.")
        List<String> names = new ArrayList<>();

        @Option(
                names = "--interval",
                paramLabel = "SECONDS",
                converter = Tutti.Seconds.class,
                description = "How long it pauses between two looks. Default: 2.")
        Duration interval = Duration.ofSeconds(2);

        @Override
        public Integer call() throws IOException, InterruptedException {
            try (Operator operator = dial()) {
                Session session = operator.session();
                var twins = new Twins(session, operator.requester(), operator.ownOrHosted(id));
                List<DeviceTwin> seen = twins.reported(device, audience());
                if (seen.isEmpty()) {
                    terminal().note(id + " has no devices yet.");
                }
                session.bePatient();
                session.onLoss(() ->
                        terminal().note("The broker is out of reach, and is dialled again: " + session.lastLoss()));
                var changes = new Changes();
                // An error is all that tells of a reader that has gone, such as head.
                while (!terminal().out().checkError()) {
                    for (DeviceTwin change :
                            changes.in(Twins.only(names, device == null ? seen : twins.refreshed(seen)))) {
                        terminal()
                                .print(List.of(tutti().json ? jsonOf(change) : TwinText.change(change, Instant.now())));
                    }
                    session.await("changes", Math.max(SHORTEST_INTERVAL, interval.toMillis()), () -> false);
                    seen = twins.reported(device, audience());
                }
                return Tutti.DONE;
            }
        }

        private static String jsonOf(DeviceTwin twin) throws IOException {
            return JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).asString(twin.shape());
        }
    }

    @Command(
            name = "import",
            description = {
                "Print KubeEdge's DeviceModel and Device resources as TOSCA. It needs no fleet.",
                "It reads v1alpha2 and v1beta1, and warns of all that it does not carry over."
            },
            footer = "  tutti twin import model.yaml devices.yaml > service.yaml%n"
                    + "  kubectl get devicemodels,devices -A -o yaml | tutti twin import -")
    static final class Import extends Action {
        @Parameters(
                arity = "1..*",
                paramLabel = "FILE",
                description = "YAML or JSON; a folder of such files; or - for standard input.")
        List<Path> paths;

        @Override
        public Integer call() throws IOException, InvalidModelException {
            var resources = new KubeEdgeImport();
            for (Path path : paths) {
                for (Path file : Files.isDirectory(path) ? filesIn(path) : List.of(path)) {
                    boolean piped = file.toString().equals("-");
                    resources.read(piped ? "<stdin>" : file.toString(), piped ? System.in : Files.newInputStream(file));
                }
            }
            KubeEdgeImport.Result result = resources.finish();
            terminal().warn(result.losses());
            return print(
                    () -> Shapes.object(
                            "tosca", String.join("\n", result.lines()) + "\n",
                            "models", result.models(),
                            "devices", result.devices(),
                            "warnings", result.losses().stream().map(Shapes::of).toList()),
                    result::lines);
        }

        private static List<Path> filesIn(Path folder) throws IOException {
            return Disk.list(folder).stream()
                    .filter(file -> Files.isRegularFile(file)
                            && String.valueOf(file.getFileName()).matches("(?i)[^.].*\\.(ya?ml|json)"))
                    .sorted()
                    .toList();
        }
    }
}
