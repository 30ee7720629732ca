package dev.tutti.cli;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Vault;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Names;
import dev.tutti.terminal.SecretInput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "secret",
        description = "Give your organisation's gateways the values of tutti.nodes.Secret nodes.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExample:%n  tutti secret set db_password --to store",
        subcommands = {SecretCommand.Give.class, SecretCommand.Show.class, SecretCommand.Remove.class})
final class SecretCommand {
    private static final String HOLDER =
            "An agent, for all its instances now and later; or one instance, such as store/0142.";

    private SecretCommand() {}

    @Command(
            name = "set",
            description = "Set a secret, from stdin, a prompt or a file. The nodes that read it are configured again.",
            footer = "  openssl rand -hex 16 | tutti secret set db_password --to store/0142")
    static final class Give extends Administering {
        @Parameters(index = "0", paramLabel = "NAME", description = "The name that models know it by.")
        String name;

        @Parameters(index = "1..*", hidden = true)
        List<String> misplaced = new ArrayList<>();

        @Option(names = "--to", paramLabel = "AGENT", required = true, description = HOLDER)
        String to;

        @Option(names = "--file", paramLabel = "FILE", description = "Holds the value.")
        @Nullable
        Path file;

        private String value = "";

        @Override
        void check() throws IOException {
            if (!misplaced.isEmpty()) {
                throw new ParameterException(spec.commandLine(), SecretInput.NO_ARGUMENT);
            }
            value = SecretInput.read(Names.check("secret", name), file);
        }

        @Override
        int administer(Operator operator, Administration administration) throws IOException, InterruptedException {
            var vault = new Vault(administration.authority(), operator.isRestored());
            String holder = vault.holderNamed(to);
            vault.set(holder, name, value);
            publish(administration);
            int instances = vault.instancesOf(holder).size();
            return print(
                    () -> Shapes.object("name", name, "holder", holder, "instances", instances),
                    () -> List.of(name + " is set for " + holder + " (" + Texts.count(instances, "instance") + ")."));
        }
    }

    @Command(
            name = "list",
            description = "Show the secrets' names, holders and dates; never their values.",
            footer = "  tutti secret list")
    static final class Show extends Administering {
        @Override
        boolean worksOffline() {
            return true;
        }

        @Override
        int administer(Operator operator, Administration administration) throws IOException {
            List<Map<String, @Nullable Object>> rows = new Vault(administration.authority())
                    .list().stream()
                            .map(each -> Shapes.object(
                                    "name",
                                    each.name(),
                                    "holder",
                                    each.holder(),
                                    "changed",
                                    each.changed().toString()))
                            .toList();
            return print(() -> rows, () -> Texts.table(rows, "name", "holder", "changed"));
        }
    }

    @Command(
            name = "remove",
            description = "Take a secret back. What runs with it keeps running, and cannot start again.",
            footer = "  tutti secret remove db_password --from store")
    static final class Remove extends Administering {
        @Parameters(paramLabel = "NAME", description = "As `tutti secret list` shows it.")
        String name;

        @Option(
                names = "--from",
                paramLabel = "AGENT",
                required = true,
                description = "The agent or instance that it was set for.")
        String from;

        @Override
        int administer(Operator operator, Administration administration) throws IOException, InterruptedException {
            var vault = new Vault(administration.authority(), operator.isRestored());
            String holder = vault.holderNamed(from);
            vault.remove(holder, name);
            publish(administration);
            return print(
                    () -> Shapes.object("name", name, "holder", holder),
                    () -> List.of(name + " is removed from " + holder + "."));
        }
    }
}
