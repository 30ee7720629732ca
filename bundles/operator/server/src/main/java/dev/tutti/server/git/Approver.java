package dev.tutti.server.git;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.Locks;
import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.client.consent.Review;
import dev.tutti.client.consent.Verdicts;
import dev.tutti.client.deployment.Hosted;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Verdict;
import dev.tutti.server.Site;
import dev.tutti.server.chores.Clerk;
import dev.tutti.server.chores.KeptVerdicts;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Approves one deployment of another organisation, whenever its revision is just what the branch asks for. */
public final class Approver {

    /** By agent, the ids of the nodes that were last approved, by this server or by anyone else. */
    public record Approved(Map<String, List<String>> nodes) {}

    private final Site site;
    private final Operator operator;
    private final KeptVerdicts given;
    private final Clone clone;
    private final Poller poller;
    private final Hosted hosted;
    private final DeploymentId id;
    private final Path memory;
    private @Nullable Verdicts verdicts;
    private long rankApproved;

    Approver(Site site, Clerk.Desk desk, Clone clone, Poller poller, DeploymentId id) throws IOException {
        this.site = site;
        this.clone = clone;
        this.poller = poller;
        this.id = id;
        operator = desk.operator();
        given = desk.verdicts();
        hosted = operator.hosted(id);
        memory = clone.folder().resolve("approved").resolve(id + ".json");
    }

    /** Returns why it is left to a person, or nothing. */
    String attend(Poller.Tip tip) throws IOException, InterruptedException {
        Map<Address, Head> heads;
        try {
            heads = hosted.ownHeads();
        } catch (RefusedException notHere) {
            return "";
        }
        Head any = heads.values().iterator().next();
        long rank = any.revision().rank();
        if (rank == rankApproved) {
            return "";
        }
        try {
            String self = operator.session().keyring().identity().person();
            if (isApproved(
                    heads,
                    each -> each.signer().person().equals(self)
                            && each.verdict().revision() == rank
                            && each.verdict().reason().equals(reasonFor(any)))) {
                remember(nodesOf(heads), rank);
            } else if (poller.isNewerThan(tip, id.toString(), Long.toString(rank))) {
                // An older tip would let the owner bring back what the branch has dropped since.
                approve(heads, any, tip);
            }
            return "";
        } catch (IOException | RuntimeException e) {
            // Another organisation has written the heads, and must not stop the work on others.
            return leave(heads, any, e instanceof IOException ? String.valueOf(e.getMessage()) : e.toString());
        }
    }

    private String leave(Map<Address, Head> heads, Head any, String why) throws InterruptedException {
        long rank = any.revision().rank();
        // An owner may always take its deployment away.
        if (isApproved(heads, each -> each.verdict().revision() == rank)
                || heads.values().stream().allMatch(head -> head.subgraph() == null)) {
            try {
                remember(nodesOf(heads), rank);
            } catch (IOException | RuntimeException unreadable) {
                // It goes by the nodes that it knew, which can only leave more to a person.
                rankApproved = rank;
            }
            return "";
        }
        // A retry of what runs needs no approval.
        return any.commit().isEmpty() && isApproved(heads, each -> true)
                ? ""
                : "revision " + any.revision().number() + " is left to a person: " + why;
    }

    private Approved nodesOf(Map<Address, Head> heads) throws IOException, InterruptedException {
        Map<String, List<String>> nodes = new TreeMap<>();
        for (Map.Entry<Address, Head> head : heads.entrySet()) {
            nodes.put(head.getKey().name(), hosted.nodesOf(head.getValue()));
        }
        return new Approved(nodes);
    }

    private void remember(Approved nodes, long rank) throws IOException {
        Disk.REAL.replace(memory, Json.write(nodes));
        rankApproved = rank;
    }

    private void checkKept(Approved next) throws IOException {
        Map<String, List<String>> before =
                Files.exists(memory) ? Json.read(Approved.class, memory).nodes() : Map.of();
        for (Map.Entry<String, List<String>> agent : next.nodes().entrySet()) {
            if (!agent.getValue().containsAll(before.getOrDefault(agent.getKey(), List.of()))) {
                throw new RefusedException(
                        "it would delete nodes on " + agent.getKey() + ", and its commit does not have prune: true");
            }
        }
    }

    /** For one that the branch no longer lists. */
    void forget() throws IOException {
        Files.deleteIfExists(memory);
    }

    private void approve(Map<Address, Head> heads, Head any, Poller.Tip tip) throws IOException, InterruptedException {
        Manifest.Entry entry = new Scrutiny(site, operator.catalogue(), clone, tip.commit(), id).check(hosted, heads);
        Approved nodes = nodesOf(heads);
        if (!entry.prune()) {
            checkKept(nodes);
        }
        Verdicts signer = verdicts != null ? verdicts : new Verdicts(operator.session(), hosted);
        verdicts = signer;
        signer.checkApprovable(heads);
        Path approved = operator.approvalsOf(id);
        Closeable lock = Locks.on(approved.resolveSibling("lock"));
        try (lock) {
            List<Review> reviews = new ArrayList<>();
            for (Map.Entry<Address, Head> head : heads.entrySet()) {
                reviews.add(Review.of(hosted, head.getKey(), head.getValue(), approved));
            }
            checkNotTurnedDown(heads);
            signer.approveUnattended(heads, reasonFor(any));
            remember(nodes, any.revision().rank());
            for (Review review : reviews) {
                review.remember(approved);
            }
            hosted.tidy();
        }
        site.log("%s: approved revision %d for %s, as it %s"
                .formatted(
                        id,
                        any.revision().number(),
                        heads.keySet().stream().map(Address::toString).collect(joining(", ")),
                        reasonFor(any)));
    }

    private static String reasonFor(Head head) {
        return "matches commit " + head.commit();
    }

    /** Only a person takes back what a person has decided. */
    private void checkNotTurnedDown(Map<Address, Head> heads) throws RefusedException {
        for (Map.Entry<Address, Head> head : heads.entrySet()) {
            KeptVerdicts.Given rejection = null;
            KeptVerdicts.Given eviction = null;
            for (KeptVerdicts.Given each : given.on(id, head.getKey())) {
                Verdict.Decision decision = each.verdict().decision();
                eviction = decision == Verdict.Decision.REJECT
                        ? eviction
                        : decision == Verdict.Decision.EVICT ? each : null;
                if (each.verdict().digest().equals(head.getValue().digest())) {
                    rejection = decision == Verdict.Decision.REJECT ? each : null;
                }
            }
            if (eviction != null) {
                throw new RefusedException(eviction.signer().who() + " has evicted it");
            } else if (rejection != null) {
                throw new RefusedException(rejection.signer().who() + " has rejected it");
            }
        }
    }

    /** Whether each head has such an approval of its digest. */
    private boolean isApproved(Map<Address, Head> heads, Predicate<KeptVerdicts.Given> such) {
        return heads.entrySet().stream()
                .allMatch(head -> given.on(id, head.getKey()).stream()
                        .anyMatch(each -> each.verdict().decision() == Verdict.Decision.APPROVE
                                && each.verdict()
                                        .digest()
                                        .equals(head.getValue().digest())
                                && such.test(each)));
    }
}
