package dev.tutti.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Bootstraps;
import dev.tutti.client.enrolment.Card;
import dev.tutti.client.enrolment.Joining;
import dev.tutti.client.enrolment.Member;
import dev.tutti.client.enrolment.Renewal;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Fleet;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "org",
        description = "Found an organisation, join a fleet, and look after its people and certificates.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExample:%n  tutti org init acme%n  tutti org export > acme.json%n  tutti org join fleet.json",
        subcommands = {
            OrgCommand.Init.class,
            OrgCommand.Export.class,
            OrgCommand.Join.class,
            PeopleCommands.Add.class,
            PeopleCommands.Lend.class,
            PeopleCommands.Remove.class,
            OrgCommand.Listing.class,
            OrgCommand.Renew.class,
            OrgCommand.Publish.class,
            BackupCommands.Save.class,
            BackupCommands.Restore.class
        })
final class OrgCommand {
    private OrgCommand() {}

    @Command(
            name = "init",
            description = "Make an organisation's keys, with you as its first admin.",
            footer = "  tutti org init acme")
    static final class Init extends Action {
        @Parameters(paramLabel = "ORG", description = "The organisation's name.")
        String organisation;

        @Option(names = "--person", paramLabel = "NAME", description = "Your name in it. Default: admin.")
        String person = "admin";

        @Override
        public Integer call() throws IOException {
            Home home = tutti().home;
            String fingerprint = Fleet.fingerprintOf(
                    home.found(organisation, person).issuer().root());
            Path rootKey = home.authorityOf(organisation).resolve(Authority.ROOT);
            terminal()
                    .note("Keep a backup with `tutti org backup`. The root key can then be taken offline: " + rootKey);
            terminal().note("Next, give the file from `tutti org export` to whoever runs the broker.");
            return print(
                    () -> Shapes.object("organisation", organisation, "fingerprint", fingerprint),
                    () -> List.of(organisation + "  " + fingerprint));
        }
    }

    @Command(
            name = "export",
            description = "Print the organisation's public file, for whoever runs the broker.",
            footer = "  tutti org export > acme.json")
    static final class Export extends Action {
        @Option(names = "--out", paramLabel = "FILE", description = "Write it there instead.")
        @Nullable
        Path out;

        @Override
        public Integer call() throws IOException {
            String card =
                    new String(Json.write(Card.of(tutti().home, tutti().home.organisation(tutti().as))), UTF_8);
            if (out == null) {
                terminal().print(List.of(card));
            } else {
                Files.writeString(out, card + "\n");
            }
            return Tutti.DONE;
        }
    }

    @Command(
            name = "join",
            description = "Take a fleet file, or an invitation from `org add` or `org lend`.",
            footer = "  tutti org join fleet.json")
    static final class Join extends Action {
        @Parameters(paramLabel = "FILE", description = "The file; - for standard input.")
        Path file;

        @Override
        public Integer call() throws IOException {
            Home home = tutti().home;
            Joining.accept(
                    file.toString().equals("-") ? System.in.readAllBytes() : Files.readAllBytes(file), file, home);
            terminal().note("Check each fingerprint with its organisation, by another way than the file came.");
            return printFingerprints(Fleet.readFrom(home.folder()));
        }
    }

    @Command(
            name = "list",
            description = "List the people, gateways and bootstrap identities, and when their certificates end.",
            footer = "  tutti org list")
    static final class Listing extends Administering {
        @Override
        boolean worksOffline() {
            return true;
        }

        @Override
        int administer(Operator operator, Administration administration) throws IOException {
            return list(administration.authority().members(), new Bootstraps(administration).all());
        }
    }

    @Command(
            name = "renew",
            description = "Renew certificates. Each holder takes up its own when it is next online, with no restart.",
            footer = "  tutti org renew")
    static final class Renew extends Administering {
        @Option(
                names = "--within",
                paramLabel = "TIME",
                converter = Span.class,
                description = "Renew those that end within this time, or have ended. Default: 1y.")
        Duration within = Duration.ofDays(365);

        @Option(names = "--valid", paramLabel = "TIME", converter = Span.class, description = "Default: 5y.")
        Duration life = Authority.USUAL_LIFE;

        /** The broker would refuse an admin whose own has ended. */
        @Override
        void check() throws IOException {
            Renewal.ofOwn(tutti().home, tutti().home.organisation(tutti().as));
        }

        @Override
        int administer(Operator operator, Administration administration) throws IOException, InterruptedException {
            List<Member> renewed =
                    administration.authority().renew(Instant.now().plus(within), life);
            publish(administration);
            terminal().note("Renewed " + Texts.count(renewed.size(), "certificate") + ".");
            return list(renewed);
        }
    }

    @Command(
            name = "publish",
            description =
                    "Give the broker the keys, renewals, secrets, revocations, policies and profiles that it lacks.",
            footer = "  tutti org publish")
    static final class Publish extends Administering {
        @Override
        int administer(Operator operator, Administration administration) throws IOException, InterruptedException {
            administration.catchUp(operator.isRestored());
            operator.publication().refill();
            operator.charter().current();
            return print(Shapes::object, List::of);
        }
    }
}
