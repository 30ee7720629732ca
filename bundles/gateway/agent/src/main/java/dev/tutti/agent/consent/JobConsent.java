package dev.tutti.agent.consent;

import dev.tutti.agent.platform.Platform;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.protocol.document.JobVerdict;
import dev.tutti.protocol.trust.Keyring;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the agent's own operators have said of jobs. A job starts only while connected, so the broker's copy will do. */
public final class JobConsent {
    private static final int MOST_VERDICTS = 2000;

    private record Given(String job, Identity by, JobVerdict verdict) {}

    private final Platform platform;
    private final Keyring keyring;
    private final Map<Topic, Given> given = new HashMap<>();

    public JobConsent(Platform platform, Keyring keyring) {
        this.platform = platform;
        this.keyring = keyring;
    }

    /** Approvals are sent again if they still stand. */
    public void connected() {
        given.clear();
    }

    public void hear(Letter letter) throws IOException {
        Topic topic = letter.topic();
        if (!topic.from().address().equals(keyring.self().address().operators())
                || !letter.signer().has(Role.APPROVE)) {
            throw new IOException(letter.signer().name() + " may not approve jobs here");
        }
        if (given.size() >= MOST_VERDICTS) {
            long now = platform.clock().millis();
            given.values().removeIf(each -> now > each.verdict().until());
        }
        Given before = given.get(topic);
        if (before == null ? given.size() < MOST_VERDICTS : before.verdict().approved()) {
            given.put(topic, new Given(topic.subject(), letter.signer(), letter.read(JobVerdict.class)));
        }
    }

    /** In words; null if there is none. It holds for whatever goes by that id. */
    public @Nullable String rejectionOf(JobOrder order) {
        return given.values().stream()
                .filter(each -> each.job().equals(order.id()) && !each.verdict().approved())
                .map(each -> each.verdict().reason())
                .map(reason -> "rejected by " + organisation() + (reason.isEmpty() ? "" : ": " + reason))
                .findFirst()
                .orElse(null);
    }

    public Set<String> approversOf(JobOrder order) {
        return approvalsOf(order).stream().map(each -> each.by().person()).collect(Collectors.toSet());
    }

    /** What is still missing, in words; nothing if it may run. */
    public String missingFor(JobOrder order) {
        Set<String> approvers = approversOf(order);
        List<Demand> demands = !order.isAbroad()
                ? order.demands()
                : approvalsOf(order).stream()
                        .flatMap(each -> each.verdict().demands().stream())
                        .distinct()
                        .toList();
        String teams = Demand.missing(demands, approvers);
        var quorum = new Quorum(platform.settings().get(), organisation());
        return teams.isEmpty() ? quorum.missing(quorum.heeds(order.name().owner()), approvers) : teams;
    }

    private List<Given> approvalsOf(JobOrder order) {
        return given.values().stream()
                .filter(each -> each.job().equals(order.id())
                        && each.verdict().approved()
                        && (order.isAbroad() || !each.by().person().equals(order.author()))
                        && !keyring.directories().shutsOut(each.by())
                        && each.verdict().digest().equals(order.digest()))
                .toList();
    }

    private String organisation() {
        return keyring.self().address().organisation();
    }
}
