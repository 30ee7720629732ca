package dev.tutti.cli;

import dev.tutti.broker.Broker;
import dev.tutti.cli.print.Texts;
import dev.tutti.client.summary.Shapes;
import dev.tutti.devfleet.Arrivals;
import dev.tutti.devfleet.DevFleet;
import dev.tutti.devfleet.Member;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Labels;
import dev.tutti.mqtt.PahoTransport;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "dev",
        description = "Run a fleet on this machine: a broker and real agents, with mutual TLS.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExample:%n  tutti dev up --agents web,db",
        subcommands = {
            DevCommand.Up.class,
            DevCommand.Add.class,
            DevCommand.Stop.class,
            DevCommand.Start.class,
            DevCommand.Ps.class,
            DevCommand.Down.class
        })
final class DevCommand {
    private static final String MEMBER =
            "An agent, an instance such as web/2, broker, or a pair's broker/1 or broker/2.";

    abstract static class OnFleet extends Action {
        DevFleet fleet() {
            return new DevFleet(tutti().home, Tutti.installation());
        }

        int list() throws IOException {
            List<Map<String, @Nullable Object>> rows =
                    fleet().ps().stream().map(member -> shapeOf(member)).toList();
            return print(() -> rows, () -> Texts.table(rows, "name", "instance", "pid", "dir", "url"));
        }

        private static Map<String, @Nullable Object> shapeOf(Member member) {
            String dir = member.dir().toString();
            Map<String, @Nullable Object> shape = new LinkedHashMap<>(Shapes.object(
                    "name",
                    member.name(),
                    "instance",
                    member.instance(),
                    "pid",
                    member.pid(),
                    "dir",
                    dir,
                    "url",
                    member.url()));
            shape.entrySet()
                    .removeIf(
                            field -> field.getValue() == null && !field.getKey().equals("pid"));
            return shape;
        }

        int listOnceOnline(List<Instance> started) throws IOException, InterruptedException {
            new Arrivals(fleet(), tutti().home, new PahoTransport()).await(started, tutti().timeout);
            return list();
        }
    }

    @Command(
            name = "up",
            description = "Make a fleet, and start it in the background.",
            footer = "  tutti dev up --agents web,db --broker mosquitto")
    static final class Up extends OnFleet {
        @Option(
                names = "--agents",
                paramLabel = "NAME",
                split = ",",
                required = true,
                description = "The agents. The organisation is dev, unless a name says @other.")
        List<String> agents;

        @Option(
                names = "--broker",
                paramLabel = "KIND",
                description = "embedded (the default), the installed mosquitto, or mosquitto-pair for two nodes.")
        Broker broker = Broker.EMBEDDED;

        @Override
        public Integer call() throws IOException, InterruptedException {
            return listOnceOnline(fleet().up(agents, broker));
        }
    }

    @Command(
            name = "add",
            description = "Start one more instance of an agent.",
            footer = "  tutti dev add web --label site=berlin")
    static final class Add extends OnFleet {
        @Parameters(paramLabel = "NAME", description = "The agent, which may be a new one.")
        String name;

        @Option(names = "--label", paramLabel = "K=V", description = "A label of the instance.")
        Map<String, String> labels = new LinkedHashMap<>();

        @Override
        public Integer call() throws IOException, InterruptedException {
            labels.keySet().forEach(Labels::checkName);
            return listOnceOnline(fleet().add(name, labels));
        }
    }

    @Command(
            name = "stop",
            description = "Stop a process of the fleet. Workloads keep running.",
            footer = "  tutti dev stop broker")
    static final class Stop extends OnFleet {
        @Parameters(paramLabel = "NAME", description = MEMBER)
        String name;

        @Override
        public Integer call() throws IOException {
            fleet().stop(name);
            return list();
        }
    }

    @Command(
            name = "start",
            description = "Start a process that was stopped or killed.",
            footer = "  tutti dev start web")
    static final class Start extends OnFleet {
        @Parameters(paramLabel = "NAME", arity = "0..1", description = MEMBER + " Default: all.")
        @Nullable
        String name;

        @Override
        public Integer call() throws IOException, InterruptedException {
            return listOnceOnline(name == null ? fleet().startAll() : fleet().start(name));
        }
    }

    @Command(name = "ps", description = "List the fleet's processes.", footer = "  tutti dev ps --json")
    static final class Ps extends OnFleet {
        @Override
        public Integer call() throws IOException {
            return list();
        }
    }

    @Command(
            name = "down",
            description = "End the fleet with its workloads, and remove its files.",
            footer = "  tutti dev down")
    static final class Down extends OnFleet {
        @Override
        public Integer call() throws IOException {
            fleet().down();
            return print(List::of, List::of);
        }
    }
}
