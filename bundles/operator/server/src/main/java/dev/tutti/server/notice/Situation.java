package dev.tutti.server.notice;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.DeploymentStatus.State;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.summary.Cohort;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.server.git.GitState;
import dev.tutti.server.live.Picture;
import dev.tutti.server.notice.Concern.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is amiss at one moment. What is neither amiss nor known to be well is in doubt, and no news.
 *
 * @param well the keys of concerns that are known not to hold
 */
record Situation(Map<String, Concern> amiss, Set<String> well) {
    /** While the broker is away nothing is known of the fleet, so that is one concern and not one for each instance. */
    static Situation of(Picture picture, @Nullable GitState git) {
        var now = new Situation(new LinkedHashMap<>(), new HashSet<>());
        now.judge(Kind.BROKER, "", !picture.isLive(), "", List.of(picture.trouble()));
        if (picture.isLive()) {
            picture.deployments().forEach(now::judge);
            // One with no facts has never been heard.
            picture.instances().stream()
                    .filter(item -> item.online() || !item.facts().isEmpty())
                    .forEach(
                            item -> now.judge(Kind.ABSENCE, item.instance().toString(), !item.online(), "", List.of()));
        }
        if (git != null) {
            now.judge(git);
        }
        return now;
    }

    private void judge(GitState git) {
        if (git.fetched() != null || !git.trouble().isEmpty()) {
            judge(Kind.REPOSITORY, "", !git.trouble().isEmpty(), "", List.of(git.trouble()));
        }
        GitState.Outcome outcome = git.outcome();
        if (outcome.condition() != GitState.Condition.STARTING) {
            List<String> details = new ArrayList<>(
                    List.of("%.10s (%s) is %s".formatted(outcome.commit(), outcome.subject(), outcome.condition())));
            details.addAll(outcome.problems());
            judge(Kind.COMMIT, "", outcome.condition() != GitState.Condition.APPLIED, outcome.commit(), details);
        }
    }

    private void judge(String id, DeploymentStatus status) {
        String revision = "revision " + status.revision();
        List<String> waiting = status.instances().stream()
                .filter(each -> each.standing() == InstanceStatus.Standing.AWAITING_APPROVAL)
                .map(each -> revision + " on " + each.agent())
                .distinct()
                .toList();
        if (!waiting.isEmpty() || status.state() != State.PENDING) {
            judge(Kind.APPROVAL, id, !waiting.isEmpty(), revision, waiting);
        }
        List<String> details = new ArrayList<>(List.of(revision + " is " + status.state()));
        Cohort.ofFailures(status.instances()).forEach(cohort -> details.add(describe(cohort)));
        switch (status.state()) {
            case FAILED, ROLLED_BACK -> judge(Kind.FAILURE, id, true, revision, details);
            case DRIFTED -> judge(Kind.DRIFT, id, true, "", details);
            case DEPLOYED, UNDEPLOYED -> well.addAll(List.of(Kind.FAILURE.keyOf(id), Kind.DRIFT.keyOf(id)));
            default -> {
                // A new attempt is no recovery yet.
            }
        }
    }

    /** Without its message and output, which are not for a chat room. */
    private static String describe(Cohort<Cohort.Mishap> cohort) {
        Failure failure = cohort.news().failure();
        int others = cohort.instances().size() - 1;
        return failure.node() + ": " + failure.operation() + " failed on "
                + cohort.first().name()
                + (others > 0 ? " and " + others + " more" : "")
                + (failure.exitCode() == null ? "" : ", with exit code " + failure.exitCode());
    }

    private void judge(Kind kind, String subject, boolean holds, String episode, List<String> details) {
        if (holds) {
            amiss.put(kind.keyOf(subject), new Concern(kind, subject, episode, details));
        } else {
            well.add(kind.keyOf(subject));
        }
    }
}
