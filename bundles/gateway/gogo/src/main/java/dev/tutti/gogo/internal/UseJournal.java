package dev.tutti.gogo.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import dev.tutti.storage.UnknownFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.felix.service.command.Descriptor;
import org.apache.felix.service.command.Parameter;

/** Who has used the shell, and for what. Two files take turns, so the oldest entries go with no rewriting. */
public final class UseJournal {
    private static final int FILE_BYTES = 128 << 10;

    /** An entry. */
    public record Use(String time, String user, String way, String command) {}

    private final Path current;
    private final Path older;

    UseJournal(Path folder) {
        current = folder.resolve("journal");
        older = folder.resolve("journal.old");
    }

    /** Returns once the entry is safe. */
    synchronized void note(String user, Way way, String command) throws IOException {
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        var use = new Use(now, user, way.name().toLowerCase(Locale.ROOT), command);
        // It begins with its own line break, so one that a power cut has torn spoils no other.
        byte[] line = ("\n" + new String(Json.write(use), UTF_8)).getBytes(UTF_8);
        try {
            if (Files.exists(current) && Files.size(current) + line.length > FILE_BYTES) {
                Disk.REAL.publish(current, older);
            }
            Disk.REAL.append(current, line);
        } catch (IOException e) {
            throw new IOException("the command was not run, since it cannot be journalled: " + e.getMessage(), e);
        }
    }

    @Descriptor("show who has used this shell, and for what")
    public void journal(
            @Descriptor("how many of the last entries") @Parameter(names = "-n", absentValue = "50") int count)
            throws IOException {
        List<Use> uses = read();
        Table table = new Table().row("TIME", "USER", "WAY", "COMMAND");
        uses.stream()
                .skip(Math.max(0, uses.size() - count))
                .forEach(use -> table.row(use.time(), use.user(), use.way(), use.command()));
        table.print();
    }

    private synchronized List<Use> read() throws IOException {
        List<Use> uses = new ArrayList<>();
        for (Path file : List.of(older, current)) {
            String text = Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
            for (String line :
                    text.lines().filter(each -> each.contains("\"data\"")).toList()) {
                try {
                    uses.add(Json.read(Use.class, line.getBytes(UTF_8)));
                } catch (UnknownFormatException e) {
                    throw new IOException(file + ": " + e.getMessage(), e);
                } catch (IOException torn) {
                    // Its command never ran.
                }
            }
        }
        return uses;
    }
}
