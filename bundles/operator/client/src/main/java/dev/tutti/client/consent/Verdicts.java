package dev.tutti.client.consent;

import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Verdict;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Signs an organisation's verdicts on one deployment. Each goes to its agent, and a copy to the other operators. */
public final class Verdicts {
    private final Session session;
    private final Approvable deployment;
    private final DeploymentId id;
    private final Map<Topic, Verdict> given = new HashMap<>();

    public Verdicts(Session session, Approvable deployment) throws IOException, InterruptedException {
        this.session = session;
        this.deployment = deployment;
        id = deployment.id();
        Address operators = session.self().address();
        session.read(Topic.Kind.VERDICT, id, (topic, message) -> {
            if (topic.to().equals(operators)) {
                Letter letter = session.keyring().open(message);
                if (letter.signer().has(Role.APPROVE)) {
                    given.put(topic, letter.read(Verdict.Copy.class).verdict());
                }
            }
        });
        session.subscribe(Topic.filter(operators, Instance.ALL, operators, Topic.Kind.VERDICT, id + "/#"));
        session.sync();
        session.require(Role.APPROVE);
    }

    /** Throws where an approval would not count. */
    public void checkApprovable(Map<Address, Head> heads) throws RefusedException {
        Identity self = session.keyring().identity();
        for (Head head : heads.values()) {
            if (id.owner().equals(self.organisation()) && head.author().equals(self.person())) {
                throw new RefusedException(self.person() + " has made revision "
                        + head.revision().number() + ", so it takes another person to approve it");
            } else if (given.values().stream()
                    .anyMatch(verdict -> verdict.decision() == Verdict.Decision.EVICT
                            && verdict.revision() >= head.revision().rank())) {
                throw new RefusedException("revision " + head.revision().number()
                        + " has been evicted; its owner has to run `tutti retry " + id.id() + "`, or deploy again");
            }
        }
    }

    /** Throws if the policies deny it. Else it says, by agent, whose approval they demand that the caller cannot give. */
    public Map<Address, String> checkAllowed(Map<Address, Head> heads) throws IOException, InterruptedException {
        Map<Address, String> missing = new LinkedHashMap<>();
        Set<String> self = Set.of(session.keyring().identity().person());
        for (Map.Entry<Address, Head> head : heads.entrySet()) {
            List<Demand> demands = id.owner().equals(head.getKey().organisation())
                    ? head.getValue().demands()
                    : deployment.demandsOn(head.getKey(), head.getValue());
            missing.put(head.getKey(), Demand.missing(demands, self));
        }
        missing.values().removeIf(String::isEmpty);
        return missing;
    }

    /** Signs exactly these heads, whatever has been published since they were read. Throws if the policies deny an approval. */
    public void give(Verdict.Decision decision, Map<Address, Head> heads, String reason)
            throws IOException, InterruptedException {
        sign(decision, heads, reason, false);
    }

    /** An approval that nobody has looked at. It never stands for a team's, whoever the caller is. */
    public void approveUnattended(Map<Address, Head> heads, String reason) throws IOException, InterruptedException {
        sign(Verdict.Decision.APPROVE, heads, reason, true);
    }

    private void sign(Verdict.Decision decision, Map<Address, Head> heads, String reason, boolean unattended)
            throws IOException, InterruptedException {
        long sequence = nextSequence();
        Map<Address, Verdict> verdicts = new LinkedHashMap<>();
        for (Map.Entry<Address, Head> each : heads.entrySet()) {
            Head head = each.getValue();
            List<Demand> demands =
                    decision != Verdict.Decision.APPROVE ? List.of() : deployment.demandsOn(each.getKey(), head);
            var verdict = new Verdict(decision, head, sequence, reason, demands);
            verdicts.put(each.getKey(), unattended ? verdict.asUnattended() : verdict);
        }
        if (decision == Verdict.Decision.APPROVE) {
            deployment.handOutRows(heads);
        }
        publish(verdicts);
    }

    /** Those that a verdict is about. Throws if there is none. */
    public static Map<Address, Head> headsOf(Approvable deployment) throws IOException, InterruptedException {
        Map<Address, Head> heads = deployment.ownHeads();
        if (heads.isEmpty()) {
            throw new RefusedException(deployment.id() + " has nothing on your organisation's agents");
        }
        return heads;
    }

    /** Turns down those of these heads that still wait, and returns them. */
    public Map<Address, Head> reject(Map<Address, Head> heads, String reason) throws IOException, InterruptedException {
        List<InstanceStatus> instances = deployment.status(Audience.USUAL).instances();
        Map<Address, Head> waiting = new LinkedHashMap<>(heads);
        waiting.keySet()
                .removeIf(agent -> instances.stream()
                        .filter(each -> each.agent().equals(agent))
                        .allMatch(InstanceStatus::hasTakenItUp));
        if (waiting.isEmpty()) {
            String organisation = session.self().address().organisation();
            throw new RefusedException("nothing of %1$s waits for approval; `tutti %2$s %1$s` removes what runs"
                    .formatted(id.nameIn(organisation), id.owner().equals(organisation) ? "undeploy" : "evict"));
        }
        give(Verdict.Decision.REJECT, waiting, reason);
        return waiting;
    }

    /** Returns the agents that it is removed from. */
    public Set<Address> evict(String reason) throws IOException, InterruptedException {
        if (id.owner().equals(session.self().address().organisation())) {
            throw new RefusedException(id.id() + " is your own organisation's; `tutti undeploy` removes it, and"
                    + " another's is named as in " + id.id() + "@owner");
        }
        Map<Address, Long> ranks = new LinkedHashMap<>(deployment.reportedRevisions());
        try {
            deployment
                    .ownHeads()
                    .forEach((agent, head) -> ranks.merge(agent, head.revision().rank(), Math::max));
        } catch (RefusedException noCopies) {
            if (ranks.isEmpty()) {
                throw noCopies;
            }
        }
        long sequence = nextSequence();
        Map<Address, Verdict> verdicts = new LinkedHashMap<>();
        ranks.forEach((agent, rank) -> verdicts.put(
                agent, new Verdict(Verdict.Decision.EVICT, rank, "", "", sequence, reason, List.of(), false)));
        publish(verdicts);
        return verdicts.keySet();
    }

    /** Later than all that the broker has, even if this machine's clock is behind. */
    private long nextSequence() {
        return given.values().stream()
                .mapToLong(verdict -> verdict.sequence() + 1)
                .reduce(session.line().date().toEpochMilli(), Math::max);
    }

    private void publish(Map<Address, Verdict> verdicts) throws IOException, InterruptedException {
        List<Session.Outgoing> messages = new ArrayList<>();
        List<Event> events = new ArrayList<>();
        for (Map.Entry<Address, Verdict> each : verdicts.entrySet()) {
            Address agent = each.getKey();
            Verdict verdict = each.getValue();
            events.add(session.logbook()
                    .event(verdict.decision().name().toLowerCase(Locale.ROOT), agent.name())
                    .in(id, verdict.revision()));
            String key = verdict.decision().key(id);
            Message original = session.retained(session.letter(agent, Instance.ALL, Topic.Kind.VERDICT, key, verdict));
            var copy = new Verdict.Copy(verdict, Base64.getEncoder().encodeToString(original.payload()));
            messages.add(() -> session.retained(session.letter(
                    agent.operators(), Instance.ALL, Topic.Kind.VERDICT, key + "/" + agent.name(), copy)));
            messages.add(() -> original);
        }
        session.logbook().publish(events, messages);
    }
}
