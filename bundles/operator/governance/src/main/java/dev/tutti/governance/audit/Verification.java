package dev.tutti.governance.audit;

import static java.util.Objects.requireNonNull;

import dev.tutti.protocol.Signed;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.Segment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows one chain from its first segment to its last. */
final class Verification {
    private final Chain chain;
    private final long since;
    private final NavigableMap<Long, Map<String, Proof>> byNumber = new TreeMap<>();
    private final List<Flaw> flaws = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    /** A flaw that lies wholly before {@code since} is only noted. */
    Verification(Chain chain, Evidence evidence, Notary notary, long since) throws IOException {
        this.chain = chain;
        this.since = since;
        // First, since a server goes on collecting, and a bookmark comes after its segments.
        long end = evidence.endOf(chain);
        List<Evidence.Piece> pieces = evidence.piecesOf(chain);
        pieces.parallelStream().map(piece -> check(piece, chain, notary)).forEachOrdered(this::take);
        checkLinks(evidence, notary);
        if (end > last()) {
            flaws.add(new Flaw(Flaw.Kind.CUT, chain, range(last() + 1, end) + " missing from its end"));
        }
    }

    private record Checked(@Nullable Proof proof, String fault) {}

    private static Checked check(Evidence.Piece piece, Chain chain, Notary notary) {
        Signed signed = piece.signed();
        if (signed == null) {
            return new Checked(null, piece.place() + " is damaged");
        }
        try {
            Proof proof = notary.check(signed);
            return proof.chain().equals(chain)
                    ? new Checked(proof, "")
                    : new Checked(null, piece.place() + " belongs to " + proof.chain());
        } catch (IOException e) {
            return new Checked(null, piece.place() + " does not verify: " + e.getMessage());
        }
    }

    private void take(Checked checked) {
        Proof proof = checked.proof();
        if (proof == null) {
            flaws.add(new Flaw(Flaw.Kind.EDIT, chain, checked.fault()));
        } else {
            byNumber.computeIfAbsent(proof.segment().number(), any -> new TreeMap<>())
                    .put(proof.digest(), proof);
        }
    }

    private void checkLinks(Evidence evidence, Notary notary) throws IOException {
        long oldestKept =
                proofs().stream().mapToLong(proof -> proof.segment().oldest()).reduce(1, Math::max);
        Segment first = byNumber.isEmpty() ? null : proofs().get(0).segment();
        long before = 0;
        if (first != null && !first.origin().isEmpty()) {
            before = first.number() - 1;
            notes.add(chain + " goes on from segment " + before + " of chain " + first.origin()
                    + ": its writer's store was set back, copied or damaged");
            if (before >= oldestKept && !hasOrigin(first, evidence, notary)) {
                find(Flaw.Kind.GAP, first.number(), "the segment that it goes on from is missing");
            }
        }
        for (long number : byNumber.keySet()) {
            Map<String, Proof> versions = requireNonNull(byNumber.get(number));
            Map<String, Proof> previous = byNumber.get(number - 1);
            if (before + 1 < Math.min(number, oldestKept)) {
                notes.add(chain + ": " + range(before + 1, Math.min(number, oldestKept) - 1)
                        + " not here: the writer's cap dropped them before they were read");
            }
            if (Math.max(before + 1, oldestKept) < number) {
                find(Flaw.Kind.GAP, number, range(Math.max(before + 1, oldestKept), number - 1) + " missing");
            }
            if (versions.size() > 1) {
                find(
                        Flaw.Kind.FORK,
                        number,
                        "its writer has signed " + versions.size() + " different segments " + number);
            } else if (previous != null
                    && !previous.containsKey(
                            versions.values().iterator().next().segment().previous())) {
                find(
                        Flaw.Kind.FORK,
                        number,
                        "segment " + number + " follows another segment " + (number - 1)
                                + " than the one that is here");
            }
            before = number;
        }
    }

    /** Or a branch would hide that all of the chain before it has been taken away. */
    private boolean hasOrigin(Segment first, Evidence evidence, Notary notary) throws IOException {
        var origin = new Chain(chain.writer(), first.origin());
        return evidence.piecesOf(origin).stream()
                .flatMap(piece -> Stream.ofNullable(check(piece, origin, notary).proof()))
                .anyMatch(proof -> proof.segment().number() == first.number() - 1
                        && (first.previous().isEmpty() || first.previous().equals(proof.digest())));
    }

    /** It lies before {@code since} if the segments on both sides of it do. */
    private void find(Flaw.Kind kind, long number, String text) {
        var flaw = new Flaw(kind, chain, text);
        boolean old = byNumber.subMap(number - 1, true, number, true).values().stream()
                        .flatMap(versions -> versions.values().stream())
                        .flatMap(proof -> proof.segment().events().stream())
                        .mapToLong(Event::time)
                        .max()
                        .orElse(Long.MAX_VALUE)
                < since;
        if (old) {
            notes.add("before the time asked for, a " + flaw);
        } else {
            flaws.add(flaw);
        }
    }

    private static String range(long first, long last) {
        return first == last ? "segment " + first + " is" : "segments " + first + " to " + last + " are";
    }

    long last() {
        return byNumber.isEmpty() ? 0 : byNumber.lastKey();
    }

    List<Proof> proofs() {
        return byNumber.values().stream()
                .flatMap(versions -> versions.values().stream())
                .toList();
    }

    List<Flaw> flaws() {
        return flaws;
    }

    List<String> notes() {
        return notes;
    }
}
