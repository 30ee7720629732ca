package dev.tutti.governance.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Address;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.protocol.Signatures;
import dev.tutti.protocol.Signed;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** A trail in a file: a signed segment on each line, and last the exporter's signature for what the file holds. */
public final class Export implements Evidence {
    static final String KEY = "export";

    /**
     * The last line.
     *
     * @param digest of the segments in their order
     * @param chains by their keys
     * @param flaws what was wrong already, and cannot be seen from the segments
     */
    public record Closing(long time, String digest, Map<String, Held> chains, List<String> flaws) {
        public Closing {
            requireNonNull(digest);
            chains = new TreeMap<>(Map.copyOf(chains));
            flaws = List.copyOf(flaws);
        }
    }

    /** How many segments of a chain there are, and the number that it was known to have reached. */
    public record Held(int segments, long end) {}

    private final Map<Chain, List<Piece>> pieces = new HashMap<>();
    private final Map<Chain, Long> ends = new HashMap<>();
    private final List<Flaw> flaws = new ArrayList<>();
    private String digest = "";
    private String organisation = "";
    private String origin = "";

    private Export() {}

    static String digestAfter(String digest, Signed next) {
        return Digests.of(digest + Digests.of(Json.write(next)));
    }

    /** It takes no broker and no key, only the fleet's roots. The query is made for the file's organisation. */
    public static Findings verify(Path file, Fleet fleet, Function<String, Query> query) throws IOException {
        var export = new Export();
        export.read(file, fleet);
        Findings found = Findings.of(
                export, new Notary(fleet, export.organisation), Directories.NONE, query.apply(export.organisation));
        if (!export.origin.isEmpty()) {
            found.notes().add(0, export.origin);
        }
        return found;
    }

    private void read(Path file, Fleet fleet) throws IOException {
        if (Files.isDirectory(file)) {
            throw new RefusedException(file + " is a folder; name the file from `tutti audit --export`");
        }
        Piece closing = null;
        try (var lines = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            int number = 0;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                Piece piece = Piece.of(file + ":" + ++number, line.getBytes(UTF_8));
                if (!line.isBlank() && add(piece)) {
                    closing = piece;
                }
            }
        }
        if (organisation.isEmpty()) {
            throw new RefusedException(file + " is no export of an audit trail; `tutti audit --export FILE` makes one");
        } else if (!fleet.organisations().containsKey(organisation)) {
            throw new RefusedException(file + " is the trail of " + organisation
                    + ", which is not in this fleet; pass its fleet file with --fleet");
        } else if (closing == null) {
            flaws.add(new Flaw(Flaw.Kind.CUT, null, file + " lacks its last line, with the exporter's signature"));
        } else {
            close(closing, fleet);
        }
    }

    /** Returns whether it is the closing. */
    private boolean add(Piece piece) {
        Signed signed = piece.signed();
        try {
            if (signed != null) {
                Topic topic = Topic.parse(signed.topic());
                organisation = organisation.isEmpty() ? topic.to().organisation() : organisation;
                if (topic.key().equals(KEY)) {
                    return true;
                }
                pieces.computeIfAbsent(Chain.of(topic), any -> new ArrayList<>())
                        .add(piece);
                digest = digestAfter(digest, signed);
                return false;
            }
        } catch (IllegalArgumentException noTopic) {
            // As for a line that is no JSON.
        }
        flaws.add(new Flaw(Flaw.Kind.EDIT, null, piece.place() + " is damaged"));
        return false;
    }

    private void close(Piece piece, Fleet fleet) {
        try {
            Signed signed = requireNonNull(piece.signed());
            Identity exporter = new Signatures(fleet).signerOf(signed);
            if (!exporter.instance().address().equals(Address.operatorsOf(organisation))) {
                throw new IOException("it is signed by " + exporter.name());
            }
            Closing closing = Json.read(Closing.class, signed.body().getBytes(UTF_8));
            origin = "exported by " + exporter.who() + " at " + Instant.ofEpochMilli(closing.time())
                    + ", under the root "
                    + Fleet.fingerprintOf(requireNonNull(fleet.organisations().get(organisation)));
            closing.flaws()
                    .forEach(text -> flaws.add(new Flaw(Flaw.Kind.EDIT, null, "found by the exporter: " + text)));
            closing.chains().forEach((key, held) -> compare(Chain.ofKey(key), held));
            if (!closing.digest().equals(digest)) {
                flaws.add(new Flaw(
                        Flaw.Kind.EDIT, null, "the segments are not those that " + piece.place() + " is signed for"));
            }
        } catch (IOException | IllegalArgumentException e) {
            flaws.add(new Flaw(Flaw.Kind.EDIT, null, piece.place() + " does not verify: " + e.getMessage()));
        }
    }

    private void compare(Chain chain, Held held) {
        ends.put(chain, held.end());
        int here = pieces.computeIfAbsent(chain, any -> List.of()).size();
        if (here < held.segments()) {
            flaws.add(new Flaw(
                    Flaw.Kind.GAP,
                    chain,
                    "the file has " + here + " of the " + held.segments() + " segments that were exported"));
        }
    }

    @Override
    public Set<Chain> chains() {
        return pieces.keySet();
    }

    @Override
    public List<Piece> piecesOf(Chain chain) {
        return pieces.getOrDefault(chain, List.of());
    }

    @Override
    public long endOf(Chain chain) {
        return ends.getOrDefault(chain, 0L);
    }

    @Override
    public List<Flaw> flaws() {
        return flaws;
    }
}
