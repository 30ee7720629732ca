package dev.tutti.server.git;

import dev.tutti.client.summary.Shapes;
import dev.tutti.server.Duties;
import dev.tutti.server.Site;
import dev.tutti.server.chores.Clerk;
import dev.tutti.server.git.GitState.Outcome;
import dev.tutti.server.web.Response;
import dev.tutti.server.web.Web;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows one branch: deploys what is the organisation's own, and approves what others deploy from it. */
public final class GitOps {
    private static final int MOST_PROBLEMS = 50;
    private static final int LONGEST_LINE = 2_000;

    /**
     * What the user has asked for.
     *
     * @param signers the keys that commits have to be signed with, if they do
     * @param abandoned see {@link Precedence}
     */
    public record Options(
            Remote remote,
            @Nullable String branch,
            Duration interval,
            Access access,
            Secret webhook,
            @Nullable Path signers,
            List<String> abandoned) {}

    private final Site site;
    private final Options options;
    private final Clone clone;
    private final Poller poller;
    private final @Nullable Signers signers;
    private volatile Outcome outcome = Outcome.NONE;
    private volatile Map<String, String> waiting = Map.of();

    private GitOps(Site site, Options options, Clerk clerk) throws IOException {
        this.site = site;
        this.options = options;
        clone = Clone.under(
                site.folder().resolve("git"), options.remote(), options.access().checked(), options.branch());
        signers = options.signers() == null ? null : new Signers(clone, options.signers());
        poller = new Poller(clone, options.interval(), clerk::wake);
    }

    /** Call before the clerk starts. */
    public static GitOps start(Site site, Options options, Duties duties, Clerk clerk, Web web) throws IOException {
        var git = new GitOps(site, options, clerk);
        if (!options.webhook().read().isEmpty()) {
            web.routeWithoutToken("POST", "/hooks/git", new Webhook(options.webhook(), git.poller::wake));
        }
        web.route("GET", "/api/git", request -> Response.json(shapeOf(git.state())));
        clerk.add(desk -> new Tracker(git, site, desk, clerk::wake));
        duties.start("git", git.poller);
        return git;
    }

    /** Any thread may call it. */
    public GitState state() {
        Poller.Tip tip = poller.tip();
        return new GitState(
                options.remote().toString(),
                clone.branch(),
                tip == null ? null : tip.fetched(),
                poller.trouble(),
                outcome,
                waiting);
    }

    private static Map<String, @Nullable Object> shapeOf(GitState state) {
        return Shapes.object(
                "url", state.url(),
                "branch", state.branch(),
                "fetched",
                        state.fetched() == null
                                ? null
                                : state.fetched().truncatedTo(ChronoUnit.MILLIS).toString(),
                "trouble", state.trouble(),
                "commit", state.outcome().commit(),
                "subject", state.outcome().subject(),
                "state", state.outcome().condition().toString(),
                "problems", state.outcome().problems(),
                "held", state.outcome().held(),
                "waiting", state.waiting());
    }

    Options options() {
        return options;
    }

    Clone copy() {
        return clone;
    }

    Poller poller() {
        return poller;
    }

    void checkSigned(String tip, String deployed) throws IOException {
        if (signers != null) {
            signers.check(tip, deployed);
        }
    }

    /** Logs what is new. */
    void tell(String commit, Deployer.Result result) throws IOException {
        Outcome before = outcome;
        List<String> problems = result.problems().stream()
                .limit(MOST_PROBLEMS)
                .map(GitOps::line)
                .toList();
        var now = new Outcome(
                commit, line(clone.commit(commit).getShortMessage()), result.condition(), problems, result.held());
        if (!commit.equals(before.commit())
                || now.condition() != before.condition()
                || !problems.equals(before.problems())) {
            site.log("commit %s (%s) is %s"
                    .formatted(
                            Clone.brief(commit),
                            now.subject(),
                            switch (now.condition()) {
                                case REFUSED, BEHIND -> now.condition() + ", and changes nothing:";
                                default -> now.condition();
                            }));
            problems.forEach(problem -> site.log("  " + problem));
        }
        now.held().stream()
                .filter(id -> !before.held().contains(id))
                .forEach(id -> site.log(id + ": changed by hand, which holds until the next commit"));
        outcome = now;
    }

    void tell(Map<String, String> reasons) {
        reasons.replaceAll((id, why) -> line(why));
        reasons.forEach((id, why) -> {
            if (!why.equals(waiting.get(id))) {
                site.log(id + ": " + why);
            }
        });
        waiting = Map.copyOf(reasons);
    }

    /** Others have written some of it. */
    private static String line(String text) {
        return (text.length() > LONGEST_LINE ? text.substring(0, LONGEST_LINE) + "..." : text).replaceAll("\\R", " ");
    }
}
