package dev.tutti.server.git;

import dev.tutti.client.Operator;
import dev.tutti.client.RefusedException;
import dev.tutti.identity.DeploymentId;
import dev.tutti.server.Site;
import dev.tutti.server.chores.Clerk;
import dev.tutti.server.git.GitState.Condition;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Problem;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds the fleet against the branch after each fetch, and whenever the broker has news. It goes by what it finds and
 * not by what it has done, so a restart or a race leaves nothing half done.
 */
final class Tracker implements Clerk.Chore {
    /** Other organisations decide how many there are. */
    private static final int MOST_HOSTED = 10_000;

    private final GitOps git;
    private final Site site;
    private final Clerk.Desk desk;
    private final Bookmarks bookmarks;
    private final Deployer deployer;
    private final Map<DeploymentId, Approver> approvers = new HashMap<>();
    private final Set<String> hosted = new HashSet<>();
    private Poller.@Nullable Tip tipSeen;
    private long verdictsSeen;
    private boolean news;

    Tracker(GitOps git, Site site, Clerk.Desk desk, Runnable wake) throws IOException, InterruptedException {
        this.git = git;
        this.site = site;
        this.desk = desk;
        Operator operator = desk.operator();
        bookmarks = new Bookmarks(operator.session(), git.copy().folder().resolve("bookmark.json"), () -> news = true);
        deployer = new Deployer(site, operator, git.copy(), bookmarks);
        operator.watchRecorded(id -> news = true);
        operator.watchHosted(id -> {
            if (hosted.size() < MOST_HOSTED) {
                hosted.add(id);
            }
            if (approvers.containsKey(DeploymentId.parse(id, ""))) {
                news = true;
                wake.run();
            }
        });
        // It has to be listening before the broker sends the records.
        operator.deploymentIds();
    }

    @Override
    public void attend() throws IOException, InterruptedException {
        Poller.Tip tip = git.poller().tip();
        if (tip == null
                || (tip.equals(tipSeen)
                        && !news
                        && verdictsSeen == desk.verdicts().version())) {
            return;
        }
        tipSeen = tip;
        news = false;
        verdictsSeen = desk.verdicts().version();
        try {
            track(tip);
        } catch (InvalidModelException e) {
            refuse(tip, e.problems().stream().map(Problem::toString).toList());
        } catch (IOException | RuntimeException e) {
            // The other chores must go on.
            refuse(tip, List.of(e instanceof RefusedException ? String.valueOf(e.getMessage()) : e.toString()));
        }
    }

    private void track(Poller.Tip tip) throws IOException, InterruptedException, InvalidModelException {
        Clone clone = git.copy();
        bookmarks.keep(clone.source());
        Bookmarks.Bookmark own = bookmarks.of(clone.source());
        var precedence = new Precedence(clone, tip.commit(), own, git.options().abandoned());
        if (own != null && precedence.lacksBookmark() && !git.poller().isNewerThan(tip, "", own.commit())) {
            return;
        }
        git.checkSigned(tip.commit(), own == null ? "" : own.commit());
        Manifest manifest = Manifest.at(clone, tip.commit(), site.organisation());
        checkOwners(manifest, own);
        git.tell(tip.commit(), deployer.apply(manifest, precedence));
        git.tell(approve(manifest, tip));
    }

    private void refuse(Poller.Tip tip, List<String> problems) throws IOException {
        git.tell(tip.commit(), new Deployer.Result(Condition.REFUSED, problems, List.of()));
    }

    /** A mistyped owner must not have a deployment pruned, nor a missing one have each organisation deploy a twin. */
    private void checkOwners(Manifest manifest, Bookmarks.@Nullable Bookmark own) throws RefusedException {
        Set<String> known =
                desk.operator().session().keyring().fleet().organisations().keySet();
        for (DeploymentId id : manifest.deployments().keySet()) {
            if (!known.contains(id.owner())) {
                throw new RefusedException(
                        "%s lists %s, but the fleet has only %s; correct the name, or `tutti org join` the new fleet file and restart"
                                .formatted(Manifest.FILE, id, String.join(", ", known)));
            }
        }
        for (String other : hosted) {
            String id = DeploymentId.parse(other, "").id();
            Manifest.Entry entry = manifest.deployments().get(new DeploymentId(id, site.organisation()));
            if (entry != null
                    && !entry.namesOwner()
                    && (own == null || !own.ranks().containsKey(id))) {
                throw new RefusedException("%s does not say whose %s is, and there is %s already; write %2$s@ORG"
                        .formatted(Manifest.FILE, id, other));
            }
        }
    }

    private Map<String, String> approve(Manifest manifest, Poller.Tip tip) throws IOException, InterruptedException {
        Map<String, String> waiting = new TreeMap<>();
        for (DeploymentId id : manifest.deployments().keySet()) {
            if (!id.owner().equals(site.organisation())) {
                Approver approver = approvers.get(id);
                if (approver == null) {
                    approver = new Approver(site, desk, git.copy(), git.poller(), id);
                    approvers.put(id, approver);
                }
                waiting.put(id.toString(), approver.attend(tip));
            }
        }
        for (Map.Entry<DeploymentId, Approver> each : approvers.entrySet()) {
            if (!manifest.deployments().containsKey(each.getKey())) {
                each.getValue().forget();
            }
        }
        waiting.values().removeIf(String::isEmpty);
        return waiting;
    }
}
