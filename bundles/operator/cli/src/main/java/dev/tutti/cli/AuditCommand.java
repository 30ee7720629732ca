package dev.tutti.cli;

import dev.tutti.cli.print.AuditText;
import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.governance.audit.Audit;
import dev.tutti.governance.audit.Export;
import dev.tutti.governance.audit.Findings;
import dev.tutti.governance.audit.Query;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Fleet;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(
        name = "audit",
        description = "Show who asked, who approved, which commit, and what ran where. Exit 1 on a gap or an edit.",
        footer = {
            "  tutti audit app --since 7d",
            "  tutti audit --export trail.jsonl",
            "  tutti audit --verify trail.jsonl --fleet fleet.json"
        })
final class AuditCommand extends Action {
    @Parameters(paramLabel = "ID", arity = "0..1", description = "Only this deployment. The whole trail is verified.")
    @Nullable
    String id;

    @Option(
            names = "--since",
            paramLabel = "TIME",
            converter = Since.class,
            description = "Only from then on: 2h or 7d ago, 2027-01-31, or 2027-01-31T14:00:00Z.")
    @Nullable
    Long since;

    @Option(names = "--local", description = "Go by what this machine has written and read, without the broker.")
    boolean local;

    @Option(
            names = "--export",
            paramLabel = "FILE",
            description = "Write the whole trail to a new file, with its signatures.")
    @Nullable
    Path export;

    @Option(names = "--verify", paramLabel = "FILE", description = "Read an export. It needs no broker and no key.")
    @Nullable
    Path exported;

    @Option(
            names = "--fleet",
            paramLabel = "FILE",
            description = "The fleet file to verify an export by. Default: this home's.")
    @Nullable
    Path fleetFile;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (exported == null ? fleetFile != null : export != null || local) {
            throw new ParameterException(
                    spec.commandLine(), "--fleet needs --verify, and that goes with neither --export nor --local");
        } else if (export != null && (id != null || since != null)) {
            throw new ParameterException(
                    spec.commandLine(),
                    "an export holds the whole trail, or it could not be verified; leave out ID and --since");
        } else if (export != null && Files.exists(export)) {
            throw new FileAlreadyExistsException(export.toString());
        }
        Findings found = exported != null ? Export.verify(exported, fleet(), this::query) : read();
        print(found::shape, () -> export != null ? List.of(export + " holds the trail.") : AuditText.entries(found));
        AuditText.verdict(found).forEach(terminal()::note);
        return found.isSound() ? Tutti.DONE : Tutti.FAILED;
    }

    private Findings read() throws IOException, InterruptedException {
        try (Operator operator = dial()) {
            Query query = query(operator.organisation());
            var audit = new Audit(operator.session(), tutti().home.folderOf(operator.organisation()));
            if (!local) {
                audit.listen();
                audit.callRoll(operator.roster());
            }
            audit.takeOwn();
            Findings found = audit.read(query);
            if (!local && audit.askAgain(found)) {
                found.notes()
                        .add(
                                "the agents have been asked to send what they have again; if it was only lost, the next run will have it");
            }
            if (export != null) {
                audit.export(found, export);
            }
            return found;
        }
    }

    @Override
    Operator dial() throws IOException {
        Home home = tutti().home;
        return local
                ? Operator.dial(
                        home,
                        tutti().as,
                        (dial, listener) -> {
                            throw new IOException("not dialled");
                        },
                        null)
                : super.dial();
    }

    private Fleet fleet() throws IOException {
        Path own = tutti().home.folder().resolve(Fleet.FILE);
        if (fleetFile == null && !Files.exists(own)) {
            throw new RefusedException("an export is verified by the roots in a fleet file; pass one with --fleet");
        }
        return Json.read(Fleet.class, fleetFile != null ? fleetFile : own);
    }

    private Query query(String organisation) {
        return new Query(
                id == null ? null : DeploymentId.parse(id, organisation),
                since == null ? Query.EVER : since,
                Integer.MAX_VALUE);
    }

    static final class Since implements CommandLine.ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            try {
                return text.contains("-")
                        ? Query.timeOf(text)
                        : Instant.now().minus(new Span().convert(text)).toEpochMilli();
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        }
    }
}
