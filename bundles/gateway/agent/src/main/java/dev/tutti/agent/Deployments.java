package dev.tutti.agent;

import dev.tutti.agent.audit.Trail;
import dev.tutti.agent.deployment.Allowance;
import dev.tutti.agent.deployment.Deployment;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.DeploymentId;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The deployments on this agent, and the room that others may take up among them before they are wanted. */
final class Deployments {
    /** Peers may report on a deployment before its head is here, but not on any number of them. */
    private static final int MOST_WITHOUT_HEAD = 256;

    private static final int MOST_UNAPPROVED = 64;
    private static final long MOST_UNAPPROVED_BYTES = 1 << 20;

    /** While some are at work, the others' turns may be so late. Else each operation would pay for all deployments. */
    private static final long OTHERS_WITHIN = 100;

    private final Platform platform;
    private final Uplink uplink;
    private final Trail trail;
    private final String organisation;
    private final Allowance allowance;
    private final Map<DeploymentId, Deployment> byId = new TreeMap<>(Comparator.comparing(DeploymentId::toString));

    private long allAt;

    Deployments(Platform platform, Uplink uplink, Trail trail) {
        this.trail = trail;
        this.platform = platform;
        this.uplink = uplink;
        organisation = uplink.self().address().organisation();
        allowance = new Allowance(organisation);
    }

    void takeUp(List<Path> folders) {
        for (Path folder : folders) {
            try {
                open(DeploymentId.parse(String.valueOf(folder.getFileName()), organisation));
            } catch (IOException | RuntimeException e) {
                platform.log(folder + " cannot be opened, and is left as it is: " + e.getMessage());
            }
        }
    }

    Collection<Deployment> all() {
        return byId.values();
    }

    @Nullable
    Deployment get(DeploymentId id) {
        return byId.get(id);
    }

    /** By {@code id@owner}, or by the id alone if it is the agent's own organisation's. */
    @Nullable
    Deployment named(String name) {
        return byId.values().stream()
                .filter(each -> name.equals(each.id().nameIn(organisation))
                        || name.equals(each.id().toString()))
                .findFirst()
                .orElse(null);
    }

    /** Returns when there is next something to do. A fault in one deployment is not the end of the others. */
    long turn() {
        long due = Platform.NEVER;
        boolean all = platform.now() >= allAt || byId.values().stream().noneMatch(Deployment::isStirred);
        allAt = all ? platform.now() + OTHERS_WITHIN : allAt;
        for (Deployment deployment : List.copyOf(byId.values())) {
            try {
                due = Math.min(due, all || deployment.isStirred() ? deployment.turn() : allAt);
            } catch (RuntimeException | StackOverflowError fault) {
                suspend(deployment, fault);
                due = platform.now();
            }
        }
        return due;
    }

    /** What it holds in memory cannot be trusted, so it starts again from its journal, as after a crash. */
    private void suspend(Deployment broken, Throwable fault) {
        DeploymentId id = broken.id();
        String cause = Agent.brief(
                fault + " in " + Stream.of(fault.getStackTrace()).limit(3).toList());
        platform.log(id + " is suspended after a fault in the agent: " + cause);
        broken.abandon();
        byId.remove(id);
        allowance.release(id);
        try {
            open(id).suspend(cause);
        } catch (IOException | RuntimeException e) {
            platform.log(
                    id + " cannot be opened, and is left as it is: " + Agent.brief(String.valueOf(e.getMessage())));
        }
    }

    void receive(Letter letter, Message message) throws IOException {
        Topic topic = letter.topic();
        boolean foreign = !topic.from().address().organisation().equals(organisation);
        Deployment deployment = byId.get(topic.deployment());
        if (foreign && topic.kind() == Topic.Kind.HEAD) {
            checkRoom(letter, message);
        } else if (foreign && deployment == null) {
            // It is fetched again if a head comes to name its sender.
            return;
        }
        (deployment != null ? deployment : open(topic.deployment())).receive(letter, message);
    }

    private void checkRoom(Letter head, Message message) throws IOException {
        DeploymentId id = head.topic().deployment();
        LongSummaryStatistics others = byId.values().stream()
                .filter(each ->
                        each.id().owner().equals(id.owner()) && !each.id().equals(id))
                .mapToLong(Deployment::unapproved)
                .filter(bytes -> bytes > 0)
                .summaryStatistics();
        if (others.getCount() >= MOST_UNAPPROVED
                || others.getSum() + head.body().length + message.payload().length > MOST_UNAPPROVED_BYTES) {
            Deployment known = byId.get(id);
            if (known == null || !known.isVouchedFor()) {
                throw new IOException(id.owner() + " has too many deployments here that nobody has approved");
            }
        }
    }

    private Deployment open(DeploymentId id) throws IOException {
        List<DeploymentId> headless = byId.values().stream()
                .filter(each -> !each.hasHead() && each.unapproved() == 0)
                .map(Deployment::id)
                .toList();
        if (headless.size() >= MOST_WITHOUT_HEAD) {
            byId.remove(headless.get(0));
            allowance.release(headless.get(0));
        }
        var deployment = new Deployment(
                id, platform.state().resolve("deployments").resolve(id.toString()), platform, uplink, allowance, trail);
        byId.put(id, deployment);
        return deployment;
    }
}
