package dev.tutti.governance.audit;

import dev.tutti.identity.Instance;
import dev.tutti.protocol.JoseEnvelopes;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Signed;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Writes an {@link Export}, wholly or not at all. */
final class Exporter {
    private Exporter() {}

    static void write(Evidence evidence, Findings found, JoseEnvelopes envelopes, Instant now, Path file)
            throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".new");
        List<String> unseen = new ArrayList<>();
        evidence.flaws().stream().filter(found.flaws()::contains).forEach(flaw -> unseen.add(flaw.toString()));
        Map<String, Export.Held> chains = new TreeMap<>();
        String digest = "";
        try {
            Disk.REAL.write(draft, new byte[0]);
            try (var out = new BufferedOutputStream(Files.newOutputStream(draft))) {
                for (Findings.Extent extent : found.chains()) {
                    int count = 0;
                    for (Evidence.Piece piece : evidence.piecesOf(extent.chain())) {
                        Signed signed = piece.signed();
                        if (signed == null) {
                            unseen.add(piece.place() + " is damaged");
                        } else {
                            writeLine(signed, out);
                            digest = Export.digestAfter(digest, signed);
                            count++;
                        }
                    }
                    chains.put(
                            extent.chain().key(),
                            new Export.Held(count, Math.max(extent.last(), evidence.endOf(extent.chain()))));
                }
                Instance self = envelopes.identity().instance();
                var topic = new Topic(self.address(), Instance.ALL, self, Topic.Kind.AUDIT, Export.KEY);
                var closing = new Export.Closing(now.toEpochMilli(), digest, chains, unseen);
                writeLine(envelopes.signed(new Letter(topic, Stamp.NONE, closing)), out);
            }
            Disk.REAL.publish(draft, file);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static void writeLine(Signed signed, OutputStream out) throws IOException {
        out.write(Json.write(signed));
        out.write('\n');
    }
}
