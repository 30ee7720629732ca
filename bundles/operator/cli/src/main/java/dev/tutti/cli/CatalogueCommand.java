package dev.tutti.cli;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.catalogue.Listing;
import dev.tutti.client.catalogue.Publication;
import dev.tutti.client.summary.Shapes;
import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "catalogue",
        description = "Publish versioned node types with their scripts, and see what others have published.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nExample:%n  tutti catalogue publish mqtt --to acme%n  tutti catalogue list",
        subcommands = {CatalogueCommand.Publish.class, CatalogueCommand.Overview.class, CatalogueCommand.Show.class})
final class CatalogueCommand {
    private CatalogueCommand() {}

    private static Map<String, @Nullable Object> shapeOf(Listing listing) {
        return Shapes.object(
                "profile", listing.name().toString(),
                "types", listing.types(),
                "publisher", listing.publisher(),
                "time", Instant.ofEpochSecond(listing.epochSecond()).toString(),
                "to", listing.readers(),
                "digest", listing.content().digest());
    }

    /** Another organisation has chosen the text, and must not steer the terminal with it. */
    private static List<String> printable(List<String> lines) {
        return lines.stream()
                .map(line -> line.replaceAll("[\\p{Cc}&&[^\\t]]", ""))
                .toList();
    }

    @Command(
            name = "publish",
            description =
                    "Publish a profile with all the files in its folder but the hidden ones. A version never changes.",
            footer = "  tutti catalogue publish mqtt --to acme")
    static final class Publish extends Action {
        @Parameters(paramLabel = "DIR", description = "At its top, a TOSCA 2.0 file has 'profile: NAME@ORG:VERSION'.")
        Path folder;

        @Option(
                names = "--to",
                paramLabel = "ORG",
                split = ",",
                description = "Also to another organisation of the fleet.")
        List<String> others = new ArrayList<>();

        @Override
        public Integer call() throws IOException, InterruptedException, InvalidModelException {
            try (Operator operator = dial()) {
                Publication.Receipt receipt = operator.publication().publish(folder, others);
                Listing listing = receipt.listing();
                receipt.files().forEach(file -> terminal().note("  " + file));
                return print(
                        () -> shapeOf(listing),
                        () -> List.of(listing.name() + " is published" + (receipt.isNew() ? "" : ", as before,")
                                + " to " + String.join(", ", listing.readers())));
            }
        }
    }

    @Command(
            name = "list",
            description = "List the profiles that are published to your organisation.",
            footer = "  tutti catalogue list")
    static final class Overview extends Action {
        @Override
        public Integer call() throws IOException, InterruptedException {
            try (Operator operator = dial()) {
                List<Map<String, @Nullable Object>> rows = operator.catalogue().listings().stream()
                        .map(CatalogueCommand::shapeOf)
                        .toList();
                return print(() -> rows, () -> printable(Texts.table(rows, "profile", "types", "publisher", "time")));
            }
        }
    }

    @Command(
            name = "show",
            description = "Print a published profile, and say where its files are.",
            footer = "  tutti catalogue show mqtt@acme:1.0")
    static final class Show extends Action {
        @Parameters(paramLabel = "PROFILE", description = "NAME@ORG:VERSION.")
        String name;

        @Override
        public Integer call() throws IOException, InterruptedException {
            Path entry = tutti().published().entryOf(name);
            String folder = String.valueOf(entry.getParent());
            String text = Yaml.decode(Files.readAllBytes(entry));
            terminal().note("Its files are in " + folder);
            return print(
                    () -> Shapes.object("profile", name, "folder", folder, "text", text),
                    () -> printable(text.lines().toList()));
        }
    }
}
