package dev.tutti.cli;

import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.backup.Backup;
import dev.tutti.client.backup.Restoration;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Renewal;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Fleet;
import dev.tutti.mqtt.PahoTransport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The subcommands of {@code org} that put a home into one encrypted file, and back. */
final class BackupCommands {
    private BackupCommands() {}

    @Command(
            name = "backup",
            description = "Put this home's keys, register and records into one encrypted file.",
            footer = "  tutti org backup acme.backup")
    static final class Save extends Action {
        @Parameters(paramLabel = "FILE", description = "The file. An earlier backup in it is replaced.")
        Path file;

        @Mixin
        Passphrase passphrase;

        @Override
        public Integer call() throws IOException, InterruptedException {
            var backup = new Backup(tutti().home);
            backup.check(file);
            char[] secret = passphrase.read(true);
            List<String> lacking = backup.fetch(new PahoTransport(), tutti().timeout);
            backup.writeTo(file, secret);
            lacking.forEach(what -> terminal().note("warning: could not fetch " + what));
            List<String> organisations = tutti().home.organisations();
            return print(
                    () -> Shapes.object("file", file.toString(), "organisations", organisations, "lacking", lacking),
                    () -> List.of(file + " holds " + String.join(", ", organisations) + "."));
        }
    }

    @Command(
            name = "restore",
            description = "Fill an empty home from a backup, and catch up with the fleet.",
            footer = "  tutti org restore acme.backup")
    static final class Restore extends Action {
        @Parameters(paramLabel = "FILE", description = "From `tutti org backup`.")
        Path file;

        @Mixin
        Passphrase passphrase;

        @Override
        public Integer call() throws IOException, InterruptedException {
            Home home = tutti().home;
            var restoration = new Restoration(home);
            restoration.check();
            restoration.readFrom(file, passphrase.read(false));
            List<String> organisations = home.organisations();
            for (String organisation : organisations) {
                if (Authority.isIn(home.authorityOf(organisation))
                        && Files.exists(home.folder().resolve(Fleet.FILE))) {
                    catchUp(home, organisation);
                }
            }
            return print(
                    () -> Shapes.object("home", home.folder().toString(), "organisations", organisations),
                    () -> List.of(home.folder() + " holds " + String.join(", ", organisations) + " again."));
        }

        /** The home is whole without this, so a failure is only told. */
        private void catchUp(Home home, String organisation) throws InterruptedException {
            try {
                Renewal.ofOwn(home, organisation);
                try (Operator operator = Operator.dial(home, organisation, new PahoTransport(), tutti().timeout);
                        Administration administration = operator.administration()) {
                    administration.sync().catchUp(true);
                }
            } catch (IOException e) {
                terminal()
                        .note("warning: " + organisation + " has not caught up with the fleet: " + e.getMessage()
                                + "; run `tutti org publish --as " + organisation + "` once that is mended");
            }
        }
    }
}
