package dev.tutti.cli;

import dev.tutti.broker.Broker;
import dev.tutti.broker.BrokerFolder;
import dev.tutti.broker.Limits;
import dev.tutti.broker.Mosquitto;
import dev.tutti.broker.MosquittoKeeper;
import dev.tutti.broker.Pairing;
import dev.tutti.client.enrolment.Card;
import dev.tutti.client.summary.Shapes;
import dev.tutti.mqtt.PahoTransport;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "broker",
        description = "Set up and run a fleet's broker.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExample:%n  tutti broker init broker --url mqtts://broker.example.org:8883"
                + "%n  tutti broker admit broker acme.json%n  tutti broker run broker",
        subcommands = {
            BrokerCommand.Init.class,
            BrokerCommand.Admit.class,
            BrokerCommand.Expel.class,
            BrokerCommand.Pair.class,
            BrokerCommand.Run.class,
            BrokerCommand.Config.class
        })
final class BrokerCommand {
    private BrokerCommand() {}

    abstract static class InFolder extends Action {
        @Parameters(index = "0", paramLabel = "DIR", description = "The broker's folder.")
        Path folder;

        void renew(BrokerFolder broker) {
            try {
                if (broker.renewIfDue(Instant.now())) {
                    terminal().note("Renewed the broker's certificate.");
                }
            } catch (IOException e) {
                terminal()
                        .note("tutti: cannot renew the broker's certificate, for which it needs its root.json: "
                                + e.getMessage());
            }
        }

        void remindOfOtherNode(BrokerFolder broker) throws IOException {
            if (Pairing.readFrom(broker.folder()).isPresent()) {
                terminal().note("This holds for one node of the pair. Run the same command on the other's folder.");
            }
        }

        void warnOfWebSocket(BrokerFolder broker) throws IOException {
            if (broker.settings().webSocketPort() != null) {
                terminal()
                        .note(
                                "tutti: Mosquitto lets revoked members log in over wss://, though their peers ignore them."
                                        + " The embedded broker refuses them.");
            }
        }
    }

    @Command(
            name = "init",
            description = "Make a broker's folder, with its own root and certificate.",
            footer = "  tutti broker init broker --url mqtts://broker.example.org:8883")
    static final class Init extends InFolder {
        @Option(
                names = "--url",
                paramLabel = "URL",
                required = true,
                description = "mqtts://host:port or wss://host:port/mqtt, as gateways dial it. It may be repeated; the"
                        + " first of each scheme gives the port to listen on.")
        List<String> urls = new ArrayList<>();

        @Option(
                names = "--bind",
                paramLabel = "ADDRESS",
                description = "Where to listen. Default: everywhere, or on loopback if the URLs name only that.")
        @Nullable
        String bind;

        @Option(
                names = "--update",
                description = "Give an existing broker these URLs. Its root and organisations stay.")
        boolean update;

        @Override
        public Integer call() throws IOException {
            BrokerFolder broker = update ? BrokerFolder.open(folder) : BrokerFolder.create(folder, urls, bind);
            if (update) {
                broker.move(urls, bind);
            }
            terminal()
                    .note(
                            update
                                    ? "Restart the broker, and give " + broker.fleetFile() + " to each organisation."
                                    : "Next, pass each organisation's file from `tutti org export` to `tutti broker admit`.");
            String listeners = broker.settings().listeners();
            return print(
                    () -> Shapes.object("dir", broker.folder().toString(), "urls", urls, "listens", listeners),
                    () -> List.of("The broker will listen on " + listeners + "."));
        }
    }

    @Command(
            name = "admit",
            description = "Let organisations into the fleet, and list all with their fingerprints.",
            footer = "  tutti broker admit broker acme.json shop.json")
    static final class Admit extends InFolder {
        @Parameters(index = "1..*", paramLabel = "CARD", description = "A file from `tutti org export`.")
        List<Path> files = new ArrayList<>();

        @Override
        public Integer call() throws IOException {
            BrokerFolder broker = BrokerFolder.open(folder);
            List<Card> cards = new ArrayList<>();
            for (Path file : files) {
                cards.add(Card.readFrom(file));
            }
            if (!cards.isEmpty()) {
                broker.admit(cards);
                terminal()
                        .note(
                                "Check each fingerprint with its organisation, by another way than the card came. Then give "
                                        + broker.fleetFile() + " to all of them, for `tutti org join`.");
                remindOfOtherNode(broker);
            }
            return printFingerprints(broker.fleet());
        }
    }

    @Command(
            name = "expel",
            description = "Take an organisation out of the fleet, and end its connections.",
            footer = "  tutti broker expel broker acme")
    static final class Expel extends InFolder {
        @Parameters(index = "1", paramLabel = "ORG", description = "The organisation's name.")
        String organisation;

        @Override
        public Integer call() throws IOException {
            BrokerFolder broker = BrokerFolder.open(folder);
            broker.expel(organisation);
            terminal()
                    .note("What " + organisation
                            + " has deployed on others' agents runs until they use `tutti evict`.");
            remindOfOtherNode(broker);
            return printFingerprints(broker.fleet());
        }
    }

    @Command(
            name = "pair",
            description = "Make the folder of a second node, so that the fleet goes on when one is lost.",
            footer = "  tutti broker pair one two --url mqtts://two.example.org:8883")
    static final class Pair extends InFolder {
        @Parameters(index = "1", paramLabel = "OTHER", description = "A new folder, to be moved to the other machine.")
        Path second;

        @Option(names = "--url", paramLabel = "URL", required = true, description = "The other node's, as for init.")
        List<String> urls = new ArrayList<>();

        @Option(names = "--bind", paramLabel = "ADDRESS", description = "Where the other node listens, as for init.")
        @Nullable
        String bind;

        @Option(
                names = "--bridge",
                paramLabel = "URL",
                description = "Twice: where this node and the other are dialled by their partner, as mqtts://host:port."
                        + " Default: port 8884 of each one's first host.")
        List<String> bridge = new ArrayList<>();

        @Override
        public Integer call() throws IOException {
            BrokerFolder broker = BrokerFolder.open(folder);
            BrokerFolder other = broker.pair(second, urls, bind, bridge);
            Pairing pairing = Pairing.readFrom(broker.folder()).orElseThrow();
            List<String> all = broker.fleet().brokers();
            terminal()
                    .note("Start this node anew with `tutti broker run --mosquitto`, and then the other. Give "
                            + broker.fleetFile() + " to each organisation.");
            return print(
                    () -> Shapes.object(
                            "dir",
                            other.folder().toString(),
                            "urls",
                            all,
                            "bridge",
                            List.of(pairing.own(), pairing.partner())),
                    () -> List.of(
                            "The nodes will dial each other at " + pairing.own() + " and " + pairing.partner() + "."));
        }
    }

    @Command(
            name = "run",
            description =
                    "Run the broker in the foreground. It follows admissions and revocations, and renews its certificate.",
            footer = "  tutti broker run broker")
    static final class Run extends InFolder {
        @Option(names = "--mosquitto", description = "Run the installed Mosquitto, and not the embedded broker.")
        boolean mosquitto;

        @Option(
                names = "--storage",
                paramLabel = "MIB",
                description = "What each organisation may keep on the disk. Default: 8192.")
        @Nullable
        Integer storage;

        @Option(
                names = "--connections",
                paramLabel = "N",
                description = "How many each organisation may have. Default: 20000.")
        @Nullable
        Integer connections;

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // It reports its own failures.
        public Integer call() throws IOException, InterruptedException {
            Limits limits = limits();
            BrokerFolder broker = BrokerFolder.open(folder);
            Closeable occupied = broker.occupy();
            try (occupied) {
                renew(broker);
                Executors.newSingleThreadScheduledExecutor()
                        .scheduleAtFixedRate(() -> renew(broker), 1, 1, TimeUnit.DAYS);
                if (mosquitto) {
                    warnOfWebSocket(broker);
                    new MosquittoKeeper(broker.folder(), new PahoTransport(), terminal()::note).run();
                } else {
                    broker.refuseIfPaired();
                    Broker.runEmbedded(broker.folder(), Tutti.installation().resolve("broker"), limits);
                }
            }
            return Tutti.DONE;
        }

        private Limits limits() {
            if (mosquitto && (storage != null || connections != null)) {
                throw new ParameterException(
                        spec.commandLine(),
                        "Mosquitto has no limits for each organisation; leave out --storage and --connections");
            }
            Limits limits = Limits.of(
                    storage != null ? (long) storage << 20 : Limits.USUAL.storage(),
                    connections != null ? connections : Limits.USUAL.connections());
            if (limits.storage() <= 0 || limits.connections() <= 0) {
                throw new ParameterException(spec.commandLine(), "--storage and --connections take a number above 0");
            }
            return limits;
        }
    }

    @Command(
            name = "config",
            description = "Write a complete Mosquitto configuration into the folder, and print its main file's path.",
            footer = "  tutti broker config broker && mosquitto -c broker/mosquitto.conf")
    static final class Config extends InFolder {
        @Override
        public Integer call() throws IOException {
            BrokerFolder broker = BrokerFolder.open(folder);
            Closeable occupied = broker.occupy();
            try (occupied) {
                renew(broker);
                warnOfWebSocket(broker);
                String main =
                        Mosquitto.configure(broker.folder(), terminal()::note).toString();
                terminal()
                        .note(
                                "It knows only the admins and revocations of today. `tutti broker run --mosquitto` keeps up with them.");
                return print(() -> Shapes.object("configuration", main), () -> List.of(main));
            }
        }
    }
}
