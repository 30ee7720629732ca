package dev.tutti.planner.split;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.reconcile.Job;
import dev.tutti.planner.reconcile.Outcome;
import dev.tutti.planner.reconcile.PeerView;
import dev.tutti.planner.reconcile.Progress;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.reconcile.Signal;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.planner.reconcile.Turn;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.planner.unit.Signals;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.ModelReader;
import dev.tutti.tosca.TemplateWriter;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Real reconcilers, each on the text of its own subgraph, with operations that only note what they are given. */
final class Rehearsal {
    private final Path folder;
    private final Map<String, Reconciler> agents = new TreeMap<>();
    private final Map<String, Map<Long, Blueprint>> blueprints = new HashMap<>();
    private final Map<String, StringBuilder> received = new TreeMap<>();
    private Ledger ledger = Ledger.EMPTY;
    private int revision;

    Rehearsal(Path folder) {
        this.folder = folder;
    }

    static Topology read(Path folder, String text) throws IOException, InvalidModelException {
        Path file = Files.writeString(folder.resolve("model.yaml"), text);
        try (Model model = new ModelReader(List.of(TuttiTypes.PROFILE), List.of()).read(file, Inputs.NONE)) {
            assertThat(model.obstacles()).isEmpty();
            return model.topology();
        }
    }

    /** Of the organisation home. */
    static Placement.Agents agents() {
        return new Placement.Agents(null, new Placement.Spelling() {
            @Override
            public String apply(String name) {
                return name;
            }

            @Override
            public String owner() {
                return "home";
            }
        });
    }

    static Map<String, String> digestsOf(Topology model) {
        Map<String, String> digests = new HashMap<>();
        Split.artifactsOf(model).forEach(artifact -> digests.put(artifact.file(), "0123456789"));
        return digests;
    }

    /** All that an agent, or the operators, have been given: subgraphs, lineages and signals. */
    String receivedBy(String reader) {
        return inboxOf(reader).toString();
    }

    private StringBuilder inboxOf(String reader) {
        return received.computeIfAbsent(reader, any -> new StringBuilder());
    }

    /** Runs a revision to its end, and returns each unit's operations with their inputs, in order. */
    Map<String, List<String>> deploy(Topology model, Strategy strategy) throws IOException, InvalidModelException {
        int next = revision + 1;
        Plan plan =
                Plan.of(new Plan.Basis(ledger, Ledger.EMPTY, next, next), model, agents(), digestsOf(model), strategy);
        revision = next;
        ledger = plan.ledger();
        for (String agent : ledger.peers().keySet()) {
            Subgraph subgraph = plan.split().subgraphs().get(agent);
            Lineage lineage = plan.lineageFor(agent);
            String text = subgraph == null ? "" : new String(TemplateWriter.write(subgraph.topology()), UTF_8);
            inboxOf(agent).append(text).append(lineage);
            Map<Long, Blueprint> own = blueprints.computeIfAbsent(agent, any -> new HashMap<>());
            own.put(
                    (long) revision,
                    subgraph == null
                            ? new Blueprint(revision, lineage)
                            : Blueprint.of(revision, lineage, read(folder, text)));
            agents.computeIfAbsent(agent, any -> new Reconciler(Progress.merge(List.of()), own::get, type -> true))
                    .aim(revision, false, List.of(), false);
        }
        Map<String, List<String>> done = new TreeMap<>();
        for (int quiet = 0; quiet < 2; quiet++) {
            for (String agent : agents.keySet()) {
                quiet = turn(agent, done) ? -1 : quiet;
            }
        }
        agents.values().forEach(agent -> assertThat(agent.statuses().values()).allMatch(Status::settled));
        return done;
    }

    private boolean turn(String name, Map<String, List<String>> done) {
        Reconciler agent = agents.get(name);
        Turn turn = agent.advance(0);
        tell(name, agent);
        for (Job job : turn.jobs()) {
            Map<String, Value> inputs = job.inputs(place -> place, Map.of());
            String unit = job.unit().isLink() ? job.unit().id() : job.unit().node();
            done.computeIfAbsent(unit, any -> new ArrayList<>()).add(job.step().name() + " " + inputs);
            if (!job.listens()) {
                Map<String, String> outputs = new HashMap<>();
                job.step()
                        .outputs()
                        .keySet()
                        .forEach(output -> outputs.put(output, "<" + job.unit().node() + "." + output + ">"));
                agent.finished(job, new Outcome.Succeeded(outputs), 0);
            }
        }
        return !turn.progress().saysNothing() || !turn.signals().isEmpty();
    }

    private void tell(String name, Reconciler agent) {
        Map<String, Map<String, Signal>> news = new TreeMap<>();
        blueprints.get(name).values().forEach(each -> each.peers().forEach(peer -> news.put(peer, new TreeMap<>())));
        for (long inUse : agent.revisionsInUse()) {
            Blueprint blueprint = blueprints.get(name).get(inUse);
            blueprint.audiences().forEach((key, peers) -> {
                Signal signal = agent.signal(key);
                if (signal != null && (inUse == revision || !Signals.isValue(key))) {
                    peers.forEach(peer -> news.get(peer)
                            .put(
                                    key,
                                    new Signal(
                                            signal.revision(),
                                            blueprint.releaseOf(key, peer).apply(signal.value()))));
                }
            });
        }
        news.forEach((peer, signals) -> {
            inboxOf(peer).append(signals);
            if (agents.containsKey(peer)) {
                agents.get(peer).hear(new PeerView(name + "/1", name, revision, signals));
            }
        });
    }
}
