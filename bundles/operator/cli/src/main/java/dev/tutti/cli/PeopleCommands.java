package dev.tutti.cli;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Invitation;
import dev.tutti.client.enrolment.Member;
import dev.tutti.client.enrolment.People;
import dev.tutti.client.enrolment.Vault;
import dev.tutti.identity.Role;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The subcommands of {@code org} that let people in and out. */
final class PeopleCommands {
    private static final String ROOT = "The organisation's root key, if it is kept offline. It is needed for an admin.";

    private PeopleCommands() {}

    abstract static class Inviting extends Administering {
        @Option(
                names = "--out",
                paramLabel = "FILE",
                required = true,
                description = "The invitation, for `tutti org join`. It holds private keys.")
        Path out;

        @Override
        void check() throws IOException {
            if (Files.exists(out)) {
                throw new FileAlreadyExistsException(out.toString());
            }
        }

        abstract People.Entrant letIn(Operator operator, People people) throws IOException;

        @Override
        final int administer(Operator operator, Administration administration)
                throws IOException, InterruptedException {
            People.Entrant entrant = letIn(operator, new People(administration));
            publish(administration);
            Disk.REAL.replace(
                    out, Json.write(Invitation.of(entrant, operator.session().keyring())));
            terminal().note("Hand " + out + " over in private, then delete it.");
            return list(administration.authority().members().stream()
                    .filter(member -> member.identity()
                            .name()
                            .equals(entrant.credentials().name()))
                    .toList());
        }
    }

    @Command(
            name = "add",
            description = "Add a person.",
            footer = "  tutti org add approver --role approve --out approver.json")
    static final class Add extends Inviting {
        @Parameters(paramLabel = "PERSON", description = "Their name. One who is in already gets a second credential.")
        String person;

        @Option(
                names = "--role",
                paramLabel = "ROLE",
                split = ",",
                description = "view (the default), deploy, approve or admin; or several.")
        Set<Role> roles = new TreeSet<>(Set.of(Role.VIEW));

        @Option(names = "--valid", paramLabel = "TIME", converter = Span.class, description = "Default: 5y.")
        Duration life = Authority.USUAL_LIFE;

        @Option(names = "--root", paramLabel = "FILE", description = ROOT)
        @Nullable
        Path root;

        @Override
        People.Entrant letIn(Operator operator, People people) throws IOException {
            return people.add(person, roles, life, root);
        }
    }

    @Command(
            name = "lend",
            description = "Make a short-lived credential for CI, which can deploy some deployments and nothing else.",
            footer = "  tutti org lend --deployment app --valid 2h --out ci.json")
    static final class Lend extends Inviting {
        @Option(names = "--deployment", paramLabel = "ID", split = ",", required = true, description = "One or more.")
        List<String> deployments;

        @Option(names = "--person", paramLabel = "NAME", description = "The person it acts as. Default: you.")
        @Nullable
        String person;

        @Option(
                names = "--valid",
                paramLabel = "TIME",
                converter = Span.class,
                description = "Up to 30d. Default: 12h.")
        Duration life = Duration.ofHours(12);

        @Override
        People.Entrant letIn(Operator operator, People people) throws IOException {
            return people.lend(
                    person != null
                            ? person
                            : operator.session().keyring().identity().person(),
                    deployments,
                    life);
        }
    }

    @Command(
            name = "remove",
            description = "Shut out a person, with all that they have lent. What they have deployed keeps working.",
            footer = "  tutti org remove approver")
    static final class Remove extends Administering {
        @Parameters(paramLabel = "PERSON", description = "Their name; or one credential's, as `org list` shows it.")
        String person;

        @Option(names = "--root", paramLabel = "FILE", description = ROOT)
        @Nullable
        Path root;

        @Override
        int administer(Operator operator, Administration administration) throws IOException, InterruptedException {
            List<Member> before = administration.authority().members();
            List<Member> removed = new People(administration).remove(person.replaceAll("@.*", ""), root);
            publish(administration);
            boolean knewSecrets =
                    removed.stream().anyMatch(member -> member.identity().has(Role.ADMIN))
                            && !new Vault(administration.authority()).list().isEmpty();
            terminal()
                    .note("Shut out " + Texts.count(removed.size(), "credential") + "."
                            + (knewSecrets
                                    ? " An admin knows every secret: change all that `tutti secret list` shows."
                                    : ""));
            List<String> exposed = before.stream()
                    .filter(member -> !removed.contains(member)
                            && !member.identity().isLent()
                            && removed.stream()
                                    .anyMatch(admin -> admin.ownIssuer()
                                            .equals(member.identity().issuer())))
                    .map(member -> member.identity().name())
                    .toList();
            if (!exposed.isEmpty()) {
                terminal()
                        .note(
                                "They made the keys of these, which stay in. If they may have kept copies, replace the gateways, and remove and add the people: "
                                        + String.join(", ", exposed));
            }
            return list(removed);
        }
    }
}
