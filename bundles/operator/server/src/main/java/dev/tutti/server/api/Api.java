package dev.tutti.server.api;

import dev.tutti.client.session.Inventory;
import dev.tutti.client.summary.Shapes;
import dev.tutti.server.Duties;
import dev.tutti.server.live.Lookout;
import dev.tutti.server.live.Picture;
import dev.tutti.server.web.Token;
import dev.tutti.server.web.Web;
import java.time.Instant;

/** The routes of the JSON API, of the metrics and of the health check. */
public final class Api {
    private final String organisation;
    private final Lookout lookout;
    private final Duties duties;
    private final Instant started = Instant.now();

    public Api(String organisation, Lookout lookout, Duties duties) {
        this.organisation = organisation;
        this.lookout = lookout;
        this.duties = duties;
    }

    /** {@code metricsToken} opens the metrics alone, so that whoever collects them cannot approve anything. */
    public void mount(Web web, Token metricsToken) {
        var views = new Views(web, lookout);
        var tallies = new Tallies(organisation);
        var deployments = new Deployments(organisation, tallies);
        var nodes = new Nodes(organisation, lookout, new Outlines());
        var twins = new TwinViews(lookout);
        var revisions = new Revisions(lookout);
        var approvals = new Approvals(organisation, lookout);
        views.add("/api/overview", (picture, request) -> overview(picture));
        views.add("/api/instances", Instances::page);
        views.add("/api/approvals", (picture, request) -> approvals.all(picture));
        views.add("/api/deployments", (picture, request) -> deployments.all(picture));
        views.add("/api/deployments/{id}", (picture, request) -> Shapes.of(Views.statusIn(picture, request)));
        views.add("/api/deployments/{id}/summary", deployments::summary);
        views.add("/api/deployments/{id}/topology", new Topologies(tallies, lookout)::of);
        views.add("/api/deployments/{id}/revisions", revisions::all);
        views.add("/api/deployments/{id}/nodes/{node}", nodes::replicas);
        views.addErrand("GET", "/api/deployments/{id}/nodes/{node}/values", nodes::values);
        views.addErrand("GET", "/api/deployments/{id}/nodes/{node}/logs", nodes::logs);
        views.addErrand("GET", "/api/twins", twins::page);
        views.addErrand("GET", "/api/deployments/{id}/twins/{device}", twins::closeUp);
        views.addErrand("GET", "/api/deployments/{id}/diff", revisions::difference);
        views.addErrand("GET", "/api/deployments/{id}/review", approvals::review);
        views.addErrand("POST", "/api/deployments/{id}/approve", approvals::approve);
        views.addErrand("POST", "/api/deployments/{id}/reject", approvals::reject);
        web.routeWithoutToken("GET", "/healthz", new Health(lookout, duties));
        web.routeAlsoFor(
                metricsToken,
                "GET",
                "/metrics",
                request -> Metrics.of(
                        lookout.picture(),
                        organisation,
                        tallies,
                        duties.troubles().keySet(),
                        started));
    }

    private Object overview(Picture picture) {
        return Shapes.object(
                "organisation", organisation,
                "started", started.toString(),
                "version", picture.version(),
                "trouble", Shapes.orNull(picture.trouble()),
                "failing", duties.troubles(),
                "deployments",
                        picture.deployments().size() + picture.unreadable().size(),
                "approvals", Approvals.pending(picture, organisation),
                "instances", picture.instances().size(),
                "online",
                        picture.instances().stream()
                                .filter(Inventory.Item::online)
                                .count());
    }
}
