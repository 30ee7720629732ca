package dev.tutti.client.deployment;

import dev.tutti.planner.split.Ledger;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.Content;
import dev.tutti.storage.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;

/**
 * {@link Details} as content. A ledger is large and compresses badly, so a revision that changes a few nodes repeats the
 * bytes of an earlier one's details, whose chunks the broker has, and adds its own with only the nodes that differ.
 *
 * <pre>content = details [LF details-with-fewer-nodes]</pre>
 */
final class RecordedDetails {
    /** A smaller ledger is not worth a second chunk. */
    private static final int FEWEST_NODES = 64;

    /** Once more than one in so many differ, all are written afresh. */
    private static final int ONE_IN = 16;

    private final Details details;
    private final Ledger base;
    private final byte[] baseJson;
    private final byte[] amendment;

    private RecordedDetails(Details details, Ledger base, byte[] baseJson, byte[] amendment) {
        this.details = details;
        this.base = base;
        this.baseJson = baseJson;
        this.amendment = amendment;
    }

    static RecordedDetails of(Details details) {
        return new RecordedDetails(details, details.ledger(), Json.write(details), new byte[0]);
    }

    static RecordedDetails read(byte[] content) throws IOException {
        int end = 0;
        while (end < content.length && content[end] != '\n') {
            end++;
        }
        byte[] baseJson = Arrays.copyOf(content, end);
        byte[] amendment = Arrays.copyOfRange(content, end, content.length);
        Details first = Json.read(Details.class, baseJson);
        Details last = amendment.length == 0 ? first : Json.read(Details.class, amendment);
        return new RecordedDetails(
                last.with(last.ledger().filledFrom(first.ledger())), first.ledger(), baseJson, amendment);
    }

    Details details() {
        return details;
    }

    RecordedDetails followedBy(Details next) {
        Ledger news = base.nodes().size() < FEWEST_NODES ? null : next.ledger().newsSince(base);
        if (news == null
                || Math.max(news.nodes().size(), news.units().size())
                        > base.nodes().size() / ONE_IN) {
            return of(next);
        }
        var line = new ByteArrayOutputStream();
        line.write('\n');
        line.writeBytes(Json.write(next.with(news)));
        return new RecordedDetails(next, base, baseJson, line.toByteArray());
    }

    Content addTo(ChunkStore chunks) throws IOException {
        return chunks.add(out -> {
            out.write(baseJson);
            out.flush();
            out.write(amendment);
        });
    }
}
