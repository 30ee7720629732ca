package dev.tutti.cli;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.AgentFolder;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Bootstraps;
import dev.tutti.client.enrolment.Gateways;
import dev.tutti.client.enrolment.Member;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Labels;
import dev.tutti.protocol.trust.Keyring;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "agent",
        description = "Enrol your organisation's gateways, and take them out again.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExample:%n  tutti agent enroll store/0142 --out gateway",
        subcommands = {
            AgentCommand.Enroll.class,
            ImageCommand.class,
            BootstrapCommand.class,
            AcceptCommand.class,
            DeclineCommand.class,
            ConfigureCommand.class,
            LabelCommand.class,
            AgentCommand.Replace.class,
            AgentCommand.Revoke.class,
            AgentCommand.Retire.class,
            UpgradeCommand.class
        })
final class AgentCommand {
    private static final String INSTANCE = "Such as store/0142, or an agent that has only one.";

    private AgentCommand() {}

    abstract static class Enrolling extends Administering {
        @Option(
                names = "--out",
                paramLabel = "DIR",
                required = true,
                description = "The folder to copy to the gateway, for `tutti-agent run`. It holds private keys.")
        Path out;

        @Option(names = "--label", paramLabel = "K=V", description = "A label of the instance.")
        Map<String, String> labels = new LinkedHashMap<>();

        @Option(names = "--valid", paramLabel = "TIME", converter = Span.class, description = "Default: 5y.")
        Duration life = Authority.USUAL_LIFE;

        @Override
        void check() throws IOException {
            labels.keySet().forEach(Labels::checkName);
            AgentFolder.checkVacant(out);
        }

        int enrol(Operator operator, Administration administration, Instance instance, Map<String, String> inherited)
                throws IOException, InterruptedException {
            Map<String, String> all = new TreeMap<>(inherited);
            all.putAll(labels);
            Credentials credentials = administration.authority().enrol(instance, all, life);
            publish(administration);
            Keyring keyring = operator.session().keyring();
            AgentFolder.write(out, credentials, new Labels(all), keyring.fleet(), keyring.directories());
            return print(
                    () -> Shapes.object("instance", instance.toString(), "dir", out.toString(), "labels", all),
                    () -> List.of(instance + " is enrolled. On its gateway: tutti-agent run " + out));
        }
    }

    @Command(
            name = "enroll",
            aliases = "enrol",
            description = "Make the credentials of a new gateway.",
            footer = "  tutti agent enroll store/0142 --label site=berlin --out gateway")
    static final class Enroll extends Enrolling {
        @Parameters(paramLabel = "NAME", description = "An instance; or an agent, whose next number it gets.")
        String name;

        @Override
        boolean worksOffline() {
            return true;
        }

        @Override
        int administer(Operator operator, Administration administration) throws IOException, InterruptedException {
            return enrol(operator, administration, new Gateways(administration).vacant(name), Map.of());
        }
    }

    @Command(
            name = "replace",
            description = "Give a new gateway a dead one's name, labels and secrets, and revoke the dead one.",
            footer = "  tutti agent replace store/0142 --out gateway")
    static final class Replace extends Enrolling {
        @Parameters(paramLabel = "INSTANCE", description = INSTANCE)
        String name;

        @Override
        int administer(Operator operator, Administration administration) throws IOException, InterruptedException {
            var gateways = new Gateways(administration);
            Member dead = gateways.named(name);
            Gateways.Gone gone = gateways.revokeForReplacement(dead);
            int code = enrol(operator, administration, dead.instance(), dead.labels());
            if (!gone.secrets().isEmpty()) {
                terminal()
                        .note("If the old one may be in other hands, change these secrets: "
                                + String.join(", ", gone.secrets()));
            }
            return code;
        }
    }

    @Command(
            name = "revoke",
            description = "Shut out a lost or stolen gateway, and give its address a new key; or a bootstrap identity.",
            footer = "  tutti agent revoke store/0142")
    static final class Revoke extends Administering {
        @Parameters(paramLabel = "INSTANCE", description = INSTANCE)
        String name;

        @Override
        int administer(Operator operator, Administration administration) throws IOException, InterruptedException {
            var bootstraps = new Bootstraps(administration);
            if (bootstraps.covers(name)) {
                Bootstraps.Standing revoked = bootstraps.revoke(name);
                publish(administration);
                return print(
                        () -> Shapes.object("instance", revoked.identity().name(), "used", revoked.used()),
                        () -> List.of(revoked.identity().name() + " is revoked. It has enrolled "
                                + Texts.count(revoked.used(), "gateway") + ", and those stay."));
            }
            var gateways = new Gateways(administration);
            Gateways.Gone gone = gateways.revoke(name);
            publish(administration);
            return print(
                    () -> Shapes.object("instance", gone.instance().toString(), "secrets", gone.secrets()),
                    () -> List.of(
                            gone.instance() + " is revoked, and "
                                    + gone.instance().address() + " has a new key.",
                            gone.secrets().isEmpty()
                                    ? "It was given no secrets with `tutti secret set`."
                                    : "Change these secrets, which it knows: " + String.join(", ", gone.secrets())));
        }
    }

    @Command(
            name = "retire",
            description = "Take a gateway out of service. Its peers see it leave, and its credentials stop working.",
            footer = "  tutti agent retire store/0142")
    static final class Retire extends Administering {
        @Parameters(paramLabel = "INSTANCE", description = INSTANCE)
        String name;

        @Override
        int administer(Operator operator, Administration administration) throws IOException, InterruptedException {
            var gateways = new Gateways(administration);
            Instance gone = gateways.retire(gateways.named(name)).instance();
            publish(administration);
            return print(() -> Shapes.object("instance", gone.toString()), () -> List.of(gone + " is retired."));
        }
    }
}
