package dev.tutti.gogo.internal;

import static java.util.stream.Collectors.joining;

import dev.tutti.agent.control.Inspection;
import dev.tutti.agent.control.Inspection.Deployment;
import dev.tutti.agent.control.Inspection.View;
import dev.tutti.planner.reconcile.Failure;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.terminal.wire.Names;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.felix.service.command.Descriptor;
import org.apache.felix.service.command.Parameter;

/** The {@code tutti:*} commands that show what the agent is doing. They change nothing. */
public final class AgentCommands {
    private static final String PLUGIN = "plugin.";

    /** More would not fit an answer beside a page of output. */
    private static final int MOST_NAME_CHARACTERS = 50_000;

    interface Source {
        Inspection get() throws IOException;
    }

    private final Source agent;

    AgentCommands(Source agent) {
        this.agent = agent;
    }

    @Descriptor("sum up this instance")
    public void status() throws IOException, InterruptedException {
        View view = agent.get().view();
        List<Status> units = view.deployments().stream()
                .flatMap(each -> each.units().stream())
                .toList();
        new Table()
                .row("instance", view.instance())
                .row("connection", link(view))
                .row("dropped messages", view.dropped())
                .row(
                        "deployments",
                        view.deployments().stream()
                                .filter(each -> !state(each).equals("undeployed"))
                                .count())
                .row("nodes", units.stream().filter(unit -> !unit.link()).count())
                .row(
                        "waiting",
                        units.stream()
                                .filter(unit -> !unit.waitingFor().isEmpty())
                                .count())
                .row(
                        "failed",
                        units.stream().filter(unit -> unit.failure() != null).count())
                .row(
                        "facts",
                        new TreeMap<>(view.facts())
                                .entrySet().stream()
                                        .filter(fact -> !fact.getKey().startsWith(PLUGIN))
                                        .map(Object::toString)
                                        .collect(joining(" ")))
                .print();
    }

    @Descriptor("list the deployments, as they stand on this instance")
    public void deployments() throws IOException, InterruptedException {
        Table table = new Table().row("DEPLOYMENT", "REVISION", "NEWEST", "STATE", "NOTE");
        for (Deployment each : agent.get().view().deployments()) {
            Failure setback = each.setback();
            String note =
                    setback == null ? each.trouble() : (setback.node() + ": " + words(setback) + " " + each.trouble());
            table.row(each.id(), each.followed(), each.newest(), state(each), note);
        }
        table.print();
    }

    @Descriptor("list the nodes on this instance")
    public void nodes(@Descriptor("deployments; default: all") String[] names)
            throws IOException, InterruptedException {
        Table table = new Table().row("DEPLOYMENT", "NODE", "STATE", "NOTE");
        for (Deployment each : named(names)) {
            each.units().stream()
                    .filter(unit -> !unit.link() || !unit.settled())
                    .forEach(unit -> table.row(each.id(), unit.name(), unit.state(), note(unit)));
        }
        table.print();
    }

    @Descriptor("list what waits, and for what")
    public void waiting(@Descriptor("deployments; default: all") String[] names)
            throws IOException, InterruptedException {
        Table table = new Table().row("DEPLOYMENT", "NODE", "WAITING FOR");
        for (Deployment each : named(names)) {
            if (!each.trouble().isEmpty()) {
                table.row(each.id(), "-", each.trouble());
            } else if (each.followed() != each.newest()
                    && each.setback() == null
                    && !state(each).equals("undeployed")) {
                table.row(each.id(), "-", "revision " + each.newest());
            }
            each.units().stream()
                    .filter(unit -> !unit.waitingFor().isEmpty())
                    .forEach(unit -> table.row(each.id(), unit.name(), unit.waitingFor()));
        }
        table.print();
    }

    @Descriptor("list the plugins")
    public void plugins() throws IOException, InterruptedException {
        Table table = new Table().row("PLUGIN", "VERSION");
        new TreeMap<>(agent.get().view().facts()).forEach((fact, version) -> {
            if (fact.startsWith(PLUGIN)) {
                table.row(fact.substring(PLUGIN.length()), version);
            }
        });
        table.print();
    }

    @Descriptor("show the ends of the logs of a deployment's nodes")
    public void logs(
            @Descriptor("how many lines of each") @Parameter(names = "-n", absentValue = "50") int lines,
            @Descriptor("the deployment") String deployment,
            @Descriptor("nodes; default: all") String[] nodes)
            throws IOException, InterruptedException {
        if (lines < 1) {
            throw new IOException("-n must be at least 1");
        }
        Deployment found = named(deployment).get(0);
        List<String> wanted = nodes.length > 0 ? List.of(nodes) : nodesOf(found);
        Set<String> held = Set.copyOf(nodesOf(found));
        Map<String, Inspection.Log> logs = agent.get().logs(found.id());
        // One at a time, since all together might not fit the heap.
        for (String node : wanted) {
            String log = logs.containsKey(node) ? logs.get(node).tail(lines) : null;
            if (log == null && !held.contains(node)) {
                throw new IOException(deployment + " has no node '" + node + "' here; `nodes` lists them");
            } else if (log != null && !log.isEmpty()) {
                System.out.println((wanted.size() > 1 ? "== " + node + "\n" : "") + log.stripTrailing());
            }
        }
    }

    @Descriptor("show whether the broker is reached, and if not, why")
    public void connection() throws IOException, InterruptedException {
        System.out.println(link(agent.get().view()));
    }

    /** A shell is most needed when the agent cannot answer, so it then goes without. */
    Names names(List<String> commands) throws InterruptedException {
        try {
            View view = agent.get().view();
            Map<String, List<String>> nodes = new TreeMap<>();
            int room = MOST_NAME_CHARACTERS;
            for (Deployment each : view.deployments()) {
                room -= nodesOf(each).toString().length();
                nodes.put(each.id(), room < 0 ? List.of() : nodesOf(each));
            }
            return new Names(view.instance(), commands, nodes);
        } catch (IOException e) {
            return new Names("agent", commands, Map.of());
        }
    }

    private List<Deployment> named(String... names) throws IOException, InterruptedException {
        List<Deployment> all = agent.get().view().deployments();
        List<Deployment> found = new ArrayList<>();
        for (String name : names) {
            found.add(all.stream()
                    .filter(each -> name.equals(each.id()) || name.startsWith(each.id() + "@"))
                    .findFirst()
                    .orElseThrow(() ->
                            new IOException("there is no deployment '" + name + "' here; `deployments` lists them")));
        }
        return names.length == 0 ? all : found;
    }

    private static List<String> nodesOf(Deployment deployment) {
        return deployment.units().stream().map(Status::node).distinct().sorted().toList();
    }

    private static String state(Deployment deployment) {
        List<Status> units = deployment.units();
        if (deployment.setback() != null) {
            return "rolled-back";
        } else if (!deployment.trouble().isEmpty() || units.stream().anyMatch(unit -> unit.failure() != null)) {
            return "failed";
        } else if (deployment.followed() != deployment.newest()
                || !units.stream().allMatch(Status::settled)) {
            return "changing";
        }
        return units.isEmpty() ? "undeployed" : "deployed";
    }

    private static String note(Status unit) {
        Failure failure = unit.failure();
        if (!unit.running().isEmpty()) {
            return "running " + unit.running();
        } else if (failure != null) {
            return words(failure);
        }
        return unit.waitingFor().isEmpty() ? "" : "waiting for " + unit.waitingFor();
    }

    private static String words(Failure failure) {
        return failure.operation() + " failed: " + failure.message();
    }

    private static String link(View view) {
        String age = Duration.ofSeconds(view.linkAge().toSeconds())
                .toString()
                .substring(2)
                .toLowerCase(Locale.ROOT);
        return view.connected() ? "connected for " + age : "offline for " + age + ": " + view.link();
    }
}
