package dev.tutti.cli;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Member;
import dev.tutti.client.policy.Charter;
import dev.tutti.client.policy.Rulebook;
import dev.tutti.client.policy.RulebookReader;
import dev.tutti.client.summary.Shapes;
import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "policy",
        description = "Set the rules for all that the organisation signs: allow, deny, or demand a team's approval.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExample:%n  tutti policy check policies.yaml%n  tutti policy set policies.yaml",
        subcommands = {
            PolicyCommand.Check.class,
            PolicyCommand.Enact.class,
            PolicyCommand.Show.class,
            PolicyCommand.Clear.class
        })
final class PolicyCommand {
    private PolicyCommand() {}

    /** A file that has been read and checked. */
    private record Draft(String text, Rulebook rulebook) {
        static Draft of(Path file) throws IOException, InvalidModelException {
            if (Files.isDirectory(file)) {
                throw new RefusedException(file + " is a folder; name the file of policies");
            }
            try (InputStream in = Files.newInputStream(file)) {
                byte[] bytes = in.readNBytes(Charter.MOST_BYTES + 1);
                if (bytes.length > Charter.MOST_BYTES) {
                    throw new RefusedException(file + " is over the limit of 64 KiB");
                }
                String text = Yaml.decode(bytes);
                return new Draft(text, RulebookReader.find().read(file.toString(), text));
            }
        }
    }

    @Command(
            name = "check",
            description = "Check a file of policies. It needs no fleet.",
            footer = "  tutti policy check policies.yaml")
    static final class Check extends Action {
        @Parameters(paramLabel = "FILE", description = "Teams and rules, in YAML.")
        Path file;

        @Override
        public Integer call() throws IOException, InvalidModelException {
            Draft.of(file);
            return print(() -> Shapes.object("valid", true), () -> List.of(file + " is valid"));
        }
    }

    @Command(
            name = "set",
            description = "Put a file of policies in force, in place of the last. What runs already keeps running.",
            footer = "  tutti policy set policies.yaml")
    static final class Enact extends Administering {
        @Parameters(paramLabel = "FILE", description = "Teams and rules, in YAML.")
        Path file;

        private @Nullable Draft draft;

        @Override
        void check() throws IOException, InvalidModelException {
            draft = Draft.of(file);
        }

        @Override
        int administer(Operator operator, Administration administration) throws IOException, InterruptedException {
            operator.charter().enact(requireNonNull(draft).text(), administration::pinPolicies);
            Set<String> people = administration.authority().members().stream()
                    .filter(Member::isPerson)
                    .map(member -> member.identity().person())
                    .collect(Collectors.toSet());
            requireNonNull(draft)
                    .rulebook()
                    .teams()
                    .forEach((team, members) -> members.stream()
                            .filter(member -> !member.contains("@") && !people.contains(member))
                            .forEach(member -> terminal()
                                    .note("warning: " + member + " of the team " + team + " is not in "
                                            + operator.organisation() + " yet; `tutti org add` adds people")));
            return print(
                    () -> Shapes.object("organisation", operator.organisation()),
                    () -> List.of("The policies in " + file + " are in force for " + operator.organisation() + "."));
        }
    }

    @Command(
            name = "show",
            description = "Print the policies in force, and put them back on a broker that has lost them.",
            footer = "  tutti policy show > policies.yaml")
    static final class Show extends Action {
        @Override
        public Integer call() throws IOException, InterruptedException {
            try (Operator operator = dial()) {
                Charter.Edition edition = operator.charter().current();
                if (edition == null) {
                    terminal().note(operator.organisation() + " has no policies.");
                    return print(() -> Shapes.object("text", null, "author", null, "time", null), List::of);
                }
                String time = Instant.ofEpochSecond(edition.epochSecond()).toString();
                terminal().note("Set by " + edition.author() + " at " + time + ".");
                return print(
                        () -> Shapes.object("text", edition.text(), "author", edition.author(), "time", time),
                        () -> edition.text().lines().toList());
            }
        }
    }

    @Command(name = "clear", description = "End all policies.", footer = "  tutti policy clear")
    static final class Clear extends Administering {
        @Override
        int administer(Operator operator, Administration administration) throws IOException, InterruptedException {
            operator.charter().enact(null, administration::pinPolicies);
            return print(
                    () -> Shapes.object("organisation", operator.organisation()),
                    () -> List.of(operator.organisation() + " has no policies now."));
        }
    }
}
