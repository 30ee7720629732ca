package dev.tutti.server.api;

import static dev.tutti.client.summary.Shapes.object;

import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.deployment.Logs;
import dev.tutti.client.summary.Cohort;
import dev.tutti.client.summary.Shapes;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.server.live.Lookout;
import dev.tutti.server.live.Picture;
import dev.tutti.server.web.Refusal;
import dev.tutti.server.web.Request;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One node: how its replicas are doing, and what one of them has to tell. */
record Nodes(String organisation, Lookout lookout, Outlines outlines) {
    private static final int MOST_GROUPS = 20;
    private static final int USUAL_LINES = 200;
    private static final int MOST_LINES = 10_000;

    private record News(
            Condition condition, Status unit, @Nullable Failure failure, String note) {
        List<Object> essence() {
            return List.of(condition, unit.name(), unit.state(), Cohort.detail(unit), note);
        }
    }

    Object replicas(Picture picture, Request request) throws Refusal {
        String node = request.part("node");
        List<InstanceStatus> holders = holders(Views.statusIn(picture, request), node);
        List<Cohort<News>> groups = Cohort.of(
                holders,
                instance -> instance.units().stream()
                        .filter(unit -> unit.node().equals(node))
                        .map(unit -> newsOf(instance, unit)),
                News::essence);
        return object(
                "name", node,
                "replicas", holders.size(),
                "groups",
                        groups.stream()
                                .sorted(Comparator.comparing((Cohort<News> each) ->
                                                each.news().condition())
                                        .thenComparing(each -> -each.instances().size()))
                                .limit(MOST_GROUPS)
                                .map(Nodes::shapeOf)
                                .toList(),
                "groupsLeftOut", Math.max(0, groups.size() - MOST_GROUPS));
    }

    private News newsOf(InstanceStatus instance, Status unit) {
        Condition condition =
                Condition.of(instance, unit, instance.agent().organisation().equals(organisation));
        return new News(
                condition,
                unit,
                condition == Condition.ROLLED_BACK ? instance.setback() : unit.failure(),
                instance.note());
    }

    private static Map<String, @Nullable Object> shapeOf(Cohort<News> group) {
        News news = group.news();
        return Deployments.about(
                group,
                "relationship",
                news.unit().link() ? news.unit().name() : null,
                "condition",
                news.condition().toString(),
                "state",
                news.unit().state(),
                "running",
                Shapes.orNull(news.unit().running()),
                "waitingFor",
                news.unit().standsBy() ? null : Shapes.orNull(news.unit().waitingFor()),
                "note",
                Shapes.orNull(
                        news.unit().standsBy() && news.note().isEmpty() ? Cohort.detail(news.unit()) : news.note()),
                "failure",
                Shapes.of(news.failure()));
    }

    Object values(Picture picture, Request request) throws IOException, InterruptedException {
        DeploymentStatus one = onOneInstance(picture, request);
        return lookout.ask(shift -> NodeValues.of(shift, outlines, one, request.part("node")));
    }

    Object logs(Picture picture, Request request) throws IOException, InterruptedException {
        DeploymentStatus one = onOneInstance(picture, request);
        int lines = request.number("lines", USUAL_LINES, MOST_LINES);
        Logs.Result result = lookout.ask(shift -> Logs.of(shift.requester(), one, request.part("node"), lines));
        if (result.logs().isEmpty()) {
            throw new Refusal(409, String.join("; ", result.missing()));
        }
        return Shapes.of(result.logs().get(0));
    }

    /** The one that is asked for, or else the first that is online. */
    private static DeploymentStatus onOneInstance(Picture picture, Request request) throws Refusal {
        DeploymentStatus status = Views.statusIn(picture, request);
        var audience = new Audience(Shapes.orNull(request.query("instance")), false);
        InstanceStatus holder = holders(status, request.part("node")).stream()
                .filter(each -> audience.includes(each.agent(), each.instance()))
                .min(Comparator.comparing(each -> !each.online()))
                .orElseThrow(() -> new Refusal(404, "no instance '" + audience.only() + "' has this node"));
        return new DeploymentStatus(status.id(), status.revision(), status.state(), List.of(holder), status.complete());
    }

    private static List<InstanceStatus> holders(DeploymentStatus status, String node) throws Refusal {
        List<InstanceStatus> holders =
                status.instances().stream().filter(each -> each.holds(node)).toList();
        if (holders.isEmpty()) {
            throw new Refusal(404, "no agent has told of a node '" + node + "' of " + status.id());
        }
        return holders;
    }
}
