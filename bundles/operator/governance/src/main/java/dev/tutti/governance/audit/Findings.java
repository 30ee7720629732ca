package dev.tutti.governance.audit;

import dev.tutti.client.summary.Shapes;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.trust.Directories;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A trail, verified and merged.
 *
 * @param entries by their writers' clocks, the newest last
 * @param notes what a reader should know, and is no sign of tampering
 */
public record Findings(List<Entry> entries, List<Extent> chains, List<Flaw> flaws, List<String> notes) {
    /**
     * How much of a chain has been verified.
     *
     * @param revoked whether a key that has signed some of it is known to have been revoked since
     */
    public record Extent(Chain chain, int segments, long last, boolean revoked) {}

    /** The organisation's own chains come first, since they say which others have any business in its trail. */
    static Findings of(Evidence evidence, Notary notary, Directories directories, Query query) throws IOException {
        var found = new Findings(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        String own = notary.organisation();
        Map<String, Set<String>> shared = new HashMap<>(Map.of(own, new HashSet<>()));
        Set<String> strangers = new TreeSet<>();
        for (Chain chain : evidence.chains().stream()
                .sorted(Comparator.comparing(
                                (Chain each) -> !each.organisation().equals(own))
                        .thenComparing(Chain.ORDER))
                .toList()) {
            Set<String> deployments = shared.get(chain.organisation());
            if (deployments == null) {
                strangers.add(chain.organisation());
                continue;
            }
            var verified = new Verification(chain, evidence, notary, query.since());
            List<Entry> entries = Entry.in(chain, verified.proofs());
            entries.stream()
                    .map(Entry::event)
                    .filter(event -> event.act().equals(Event.SHARE)
                            && chain.writer().address().isOperators()
                            && notary.hasRootOf(event.subject()))
                    .forEach(share -> shared.computeIfAbsent(share.subject(), any -> new HashSet<>())
                            .add(share.deployment()));
            entries.stream()
                    .map(Entry::event)
                    .filter(event -> event.act().equals(Event.DROP) && event.time() >= query.since())
                    .forEach(drop -> found.notes.add(
                            chain + " lacks " + drop.subject() + ", from before " + Instant.ofEpochMilli(drop.time())));
            entries.removeIf(entry -> !query.wants(entry)
                    || !(chain.organisation().equals(own)
                            || deployments.contains(entry.event().deployment())));
            found.add(chain, verified, entries, directories);
            if (found.entries.size() / 2 > query.limit()) {
                found.keepNewest(query.limit());
            }
        }
        found.keepNewest(query.limit());
        evidence.flaws().stream()
                .filter(flaw ->
                        flaw.chain() == null || shared.containsKey(flaw.chain().organisation()))
                .forEach(found.flaws::add);
        strangers.forEach(other -> found.notes.add("what the agents of " + other + " say is left out: "
                + (notary.hasRootOf(other)
                        ? "this trail shows no deployment that was sent there"
                        : "it is not in the fleet file, so it cannot be verified")));
        return found;
    }

    private void add(Chain chain, Verification verified, List<Entry> wanted, Directories directories) {
        List<Proof> proofs = verified.proofs();
        boolean revoked = proofs.stream().anyMatch(proof -> directories.shutsOut(proof.signer()));
        entries.addAll(wanted);
        chains.add(new Extent(chain, proofs.size(), verified.last(), revoked));
        flaws.addAll(verified.flaws());
        notes.addAll(verified.notes());
    }

    private void keepNewest(int most) {
        entries.sort(Comparator.comparingLong(entry -> entry.event().time()));
        entries.subList(0, Math.max(0, entries.size() - most)).clear();
    }

    public boolean isSound() {
        return flaws.isEmpty();
    }

    /** For {@code --json} and the API. */
    public Map<String, @Nullable Object> shape() {
        return Shapes.object(
                "verified", isSound(),
                "entries", entries.stream().map(Entry::shape).toList(),
                "chains",
                        chains.stream()
                                .map(each -> Shapes.object(
                                        "writer", each.chain().writer().toString(),
                                        "chain", each.chain().name(),
                                        "segments", each.segments(),
                                        "last", each.last(),
                                        "revoked", each.revoked()))
                                .toList(),
                "flaws", flaws.stream().map(Findings::shapeOf).toList(),
                "notes", notes);
    }

    private static Map<String, @Nullable Object> shapeOf(Flaw flaw) {
        Chain chain = flaw.chain();
        return Shapes.object(
                "kind",
                flaw.kind().toString(),
                "writer",
                chain == null ? null : chain.writer().toString(),
                "chain",
                chain == null ? null : chain.name(),
                "text",
                flaw.text());
    }
}
