package dev.tutti.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.session.Inventory;
import dev.tutti.client.summary.Shapes;
import dev.tutti.server.live.Picture;
import dev.tutti.server.web.Response;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Prometheus's text format. No series is about one instance or one node, so a large fleet has no more of them. */
final class Metrics {
    private record Gauge(String name, String help) {}

    private static final Gauge CONNECTED = new Gauge("tutti_broker_connected", "1 if the other figures are current.");
    private static final Gauge FAILING =
            new Gauge("tutti_duty_failing", "1 for each duty of the server whose last round failed.");
    private static final Gauge INSTANCES = new Gauge("tutti_instances", "An agent's instances, online and offline.");
    private static final Gauge TROUBLED =
            new Gauge("tutti_instances_troubled", "An agent's instances that report trouble of their own.");
    private static final Gauge STATE = new Gauge("tutti_deployment_state", "1 for the state that a deployment is in.");
    private static final Gauge REVISION = new Gauge("tutti_deployment_revision", "A deployment's newest revision.");
    private static final Gauge STANDINGS = new Gauge(
            "tutti_deployment_instances", "A deployment's instances, by where they stand with that revision.");
    private static final Gauge NODES =
            new Gauge("tutti_deployment_nodes", "A deployment's nodes, by the condition of the worst replica.");
    private static final Gauge UNREADABLE =
            new Gauge("tutti_deployments_unreadable", "Deployments whose record cannot be read.");
    private static final Gauge AWAITING =
            new Gauge("tutti_approvals_pending", "Deployments that wait for this organisation's approval.");
    private static final Gauge STARTED =
            new Gauge("process_start_time_seconds", "When the server started, since 1970.");

    private final Map<Gauge, StringBuilder> samples = new LinkedHashMap<>();

    private Metrics() {}

    static Response of(Picture picture, String organisation, Tallies tallies, Set<String> failing, Instant started) {
        var metrics = new Metrics();
        metrics.set(STARTED, started.getEpochSecond());
        metrics.set(CONNECTED, picture.isLive() ? 1 : 0);
        failing.forEach(duty -> metrics.set(FAILING, 1, "duty", duty));
        metrics.set(UNREADABLE, picture.unreadable().size());
        metrics.set(AWAITING, Approvals.pending(picture, organisation));
        picture.instances().stream()
                .collect(groupingBy(item -> item.instance().address().toString(), TreeMap::new, toList()))
                .forEach(metrics::add);
        picture.deployments().values().forEach(status -> metrics.add(status, tallies.of(status)));
        return Response.of(
                "text/plain; version=0.0.4; charset=utf-8", metrics.text().getBytes(UTF_8));
    }

    private void add(String agent, List<Inventory.Item> items) {
        long online = items.stream().filter(Inventory.Item::online).count();
        set(INSTANCES, online, "agent", agent, "state", "online");
        set(INSTANCES, items.size() - online, "agent", agent, "state", "offline");
        set(TROUBLED, items.stream().filter(item -> !item.trouble().isEmpty()).count(), "agent", agent);
    }

    private void add(DeploymentStatus status, List<Tally> nodes) {
        String id = status.id();
        set(REVISION, status.revision(), "deployment", id);
        for (DeploymentStatus.State state : DeploymentStatus.State.values()) {
            set(STATE, state == status.state() ? 1 : 0, "deployment", id, "state", state.toString());
        }
        Map<InstanceStatus.Standing, Long> standings =
                status.instances().stream().collect(groupingBy(InstanceStatus::standing, counting()));
        for (InstanceStatus.Standing standing : InstanceStatus.Standing.values()) {
            set(STANDINGS, standings.getOrDefault(standing, 0L), "deployment", id, "standing", Shapes.word(standing));
        }
        Map<Condition, Integer> census = Tally.census(nodes);
        for (Condition condition : Condition.values()) {
            set(NODES, census.getOrDefault(condition, 0), "deployment", id, "condition", condition.toString());
        }
    }

    /** {@code labels} are names and values in turn. */
    private void set(Gauge gauge, long value, String... labels) {
        StringJoiner pairs = new StringJoiner(",", "{", "}").setEmptyValue("");
        for (int i = 0; i < labels.length; i += 2) {
            String escaped =
                    labels[i + 1].replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
            pairs.add(labels[i] + "=\"" + escaped + '"');
        }
        samples.computeIfAbsent(gauge, any -> new StringBuilder()).append(gauge.name() + pairs + " " + value + "\n");
    }

    private String text() {
        var text = new StringBuilder();
        samples.forEach((gauge, lines) -> text.append(
                        "# HELP %1$s %2$s\n# TYPE %1$s gauge\n".formatted(gauge.name(), gauge.help()))
                .append(lines));
        return text.toString();
    }
}
