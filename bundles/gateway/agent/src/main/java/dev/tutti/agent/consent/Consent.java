package dev.tutti.agent.consent;

import dev.tutti.agent.platform.Platform;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Identity;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Verdict;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the agent's own operators have said of one deployment, and what follows from that for a head. */
public final class Consent {
    /** A verdict, with the envelope that it came in, which can be put back on a broker that has lost it. */
    public record Signed(Verdict verdict, Identity signer, String topic, String envelope) {
        Message message() {
            return new Message(topic, Base64.getDecoder().decode(envelope), true);
        }
    }

    /** As they are kept on disk. */
    public record Stored(List<Signed> verdicts) {}

    /**
     * Why a head is not taken up.
     *
     * @param refused whether it has been turned down, rather than not been looked at yet
     */
    public record Objection(boolean refused, String text) {}

    private final Platform platform;
    private final Keyring keyring;
    private final DeploymentId id;
    private final String organisation;
    private final Path file;
    private final Map<String, Signed> byTopic = new TreeMap<>();

    public Consent(Platform platform, Keyring keyring, DeploymentId id, Path folder) throws IOException {
        this.platform = platform;
        this.keyring = keyring;
        this.id = id;
        organisation = keyring.self().address().organisation();
        file = folder.resolve("verdicts.json");
        if (Files.exists(file)) {
            Json.read(Stored.class, file).verdicts().forEach(each -> byTopic.put(each.topic(), each));
        }
    }

    public void hear(Letter letter, Message message) throws IOException {
        Verdict verdict = letter.read(Verdict.class);
        Signed before = byTopic.get(message.topic());
        if (before == null || verdict.sequence() > before.verdict().sequence()) {
            String envelope = Base64.getEncoder().encodeToString(message.payload());
            byTopic.put(message.topic(), new Signed(verdict, letter.signer(), message.topic(), envelope));
            platform.disk().replace(file, Json.write(new Stored(List.copyOf(byTopic.values()))));
        }
    }

    public List<Message> messages() {
        return byTopic.values().stream().map(Signed::message).toList();
    }

    /** Whether anybody here has asked for this deployment, now or before. */
    public boolean isVouchedFor() {
        return byTopic.values().stream().anyMatch(each -> each.verdict().decision() == Verdict.Decision.APPROVE)
                || quorum().heeds(id.owner());
    }

    /** Whether a head that has been admitted has had an approval, and has not just come from a trusted owner. */
    public boolean isApproved(Head head) {
        // One that was admitted on trust has no approval just because that trust has since been withdrawn.
        return (!quorum().heeds(id.owner()) && isVouchedFor())
                || approvals().anyMatch(each -> each.verdict().digest().equals(head.digest()));
    }

    /** The eviction that stands, if there is one. It outlasts its signer: only an approval undoes it. */
    public @Nullable Verdict eviction() {
        Verdict eviction = id.owner().equals(organisation) ? null : last(Verdict.Decision.EVICT, any -> true);
        return eviction != null && approvals().noneMatch(each -> each.verdict().sequence() > eviction.sequence())
                ? eviction
                : null;
    }

    /**
     * Null if the head may be taken up.
     *
     * @param taken the rank of the last one that was; approvals up to there are used up
     * @param covers whether an approval of its digest holds for the rest of it too
     */
    public @Nullable Objection objectionTo(Head head, Identity signer, long taken, Predicate<Verdict> covers) {
        Verdict eviction = eviction();
        Verdict rejection = last(Verdict.Decision.REJECT, each -> each.digest().equals(head.digest()));
        Set<String> approvers = approversOf(head, taken, covers);
        boolean own = id.owner().equals(organisation);
        String teams = missingTeams(head, own, approvalsOf(head, taken, covers));
        if (own) {
            approvers.removeAll(List.of(signer.person(), head.author()));
        }
        // An owner may always take its deployment away.
        boolean counts = (head.subgraph() == null && !own)
                || (quorum().heeds(id.owner()) && (own || (eviction == null && rejection == null)));
        String missing = teams.isEmpty() ? quorum().missing(counts, approvers) : teams;
        if (missing.isEmpty()) {
            return null;
        } else if (eviction != null && head.revision().rank() <= eviction.revision()) {
            return refusal(eviction);
        }
        return rejection != null && approvers.isEmpty() ? refusal(rejection) : new Objection(false, missing);
    }

    public Objection refusal(Verdict verdict) {
        String what = verdict.decision() == Verdict.Decision.EVICT ? "evicted by " : "rejected by ";
        return new Objection(true, what + organisation + (verdict.reason().isEmpty() ? "" : ": " + verdict.reason()));
    }

    private static String missingTeams(Head head, boolean own, List<Signed> approvals) {
        List<String> inPerson = approvals.stream()
                .filter(each -> !each.verdict().unattended())
                .map(each -> each.signer().person())
                .toList();
        return Demand.missing(own ? head.demands() : newestDemands(approvals), inPerson);
    }

    /** The last to sign has gone by the newest policies. */
    private static List<Demand> newestDemands(List<Signed> approvals) {
        return approvals.stream()
                .map(Signed::verdict)
                .max(Comparator.comparingLong(Verdict::sequence))
                .map(Verdict::demands)
                .orElse(List.of());
    }

    public Set<String> approversOf(Head head, long taken, Predicate<Verdict> covers) {
        return approvalsOf(head, taken, covers).stream()
                .map(each -> each.signer().person())
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** An approval is void once something else has been approved, or this rejected, or all evicted. */
    private List<Signed> approvalsOf(Head head, long taken, Predicate<Verdict> covers) {
        long voidUpTo = byTopic.values().stream()
                .map(Signed::verdict)
                .filter(verdict -> switch (verdict.decision()) {
                    case APPROVE -> !verdict.digest().equals(head.digest());
                    case REJECT -> verdict.digest().equals(head.digest());
                    case EVICT -> true;
                })
                .mapToLong(Verdict::sequence)
                .max()
                .orElse(Long.MIN_VALUE);
        return approvals()
                .filter(each -> each.verdict().sequence() > voidUpTo
                        && each.verdict().revision() > taken
                        && each.verdict().digest().equals(head.digest())
                        && covers.test(each.verdict()))
                .toList();
    }

    private Stream<Signed> approvals() {
        return byTopic.values().stream()
                .filter(each -> each.verdict().decision() == Verdict.Decision.APPROVE
                        && keyring.directories()
                                .admits(each.signer(), each.message().payload()));
    }

    private @Nullable Verdict last(Verdict.Decision decision, Predicate<Verdict> which) {
        return byTopic.values().stream()
                .map(Signed::verdict)
                .filter(verdict -> verdict.decision() == decision && which.test(verdict))
                .max(Comparator.comparingLong(Verdict::sequence))
                .orElse(null);
    }

    private Quorum quorum() {
        return new Quorum(platform.settings().get(), organisation);
    }
}
