package dev.tutti.planner.split;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.planner.unit.Exchange;
import dev.tutti.tosca.TemplateWriter;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Problem;
import dev.tutti.tosca.model.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StrategiesTest {
    private static final int SEEDS = Integer.getInteger("tutti.seeds", 9);
    private static final List<String> OPEN =
            List.of("{type: tutti.policies.Visibility, properties: {values: ['*'], to: [home, east, west]}}");
    private static final Pattern ADVICE = Pattern.compile(
            "\\{type: tutti.policies.Visibility, targets: \\[(.*?)], properties: \\{values: \\[(.*?)], to: \\[(.*?)]}}");
    private static final Pattern MARKER = Pattern.compile("<part(\\d)\\.([a-z_.]+)>");

    @TempDir
    Path folder;

    private Topology read(String text) throws IOException, InvalidModelException {
        return Rehearsal.read(folder, text);
    }

    /** Through a deployment, an update of properties, a change to every other strategy, and an undeploy. */
    @Test
    void allStrategiesRunTheSameOperationsWithTheSameInputsAndAChangeOfStrategyRunsNone() throws Exception {
        Set<Strategy> tried = EnumSet.noneOf(Strategy.class);
        for (int seed = 0; seed < SEEDS; seed++) {
            String text = new RandomModel(seed).text(OPEN);
            Topology first = read(text);
            Topology second = read(text.replace("<part1.value>", "new").replace("<part0.table>", "new"));
            Set<Object> histories = new LinkedHashSet<>();
            List<Strategy> accepting = Stream.of(Strategy.values())
                    .filter(each -> problems(first, each).isEmpty())
                    .toList();
            assertThat(accepting).as("seed %d", seed).containsAll(EnumSet.complementOf(EnumSet.of(Strategy.SEPARATED)));
            for (Strategy strategy : accepting) {
                var fleet = new Rehearsal(folder);
                var deployed = fleet.deploy(first, strategy);
                var updated = fleet.deploy(second, strategy);
                Strategy other = accepting.get((accepting.indexOf(strategy) + 1 + (seed % 3)) % accepting.size());
                assertThat(fleet.deploy(second, other))
                        .as("seed %d, %s to %s", seed, strategy, other)
                        .isEmpty();
                histories.add(List.of(deployed, updated, fleet.deploy(Topology.NOTHING, other)));
                assertThat(deployed).hasSizeGreaterThanOrEqualTo(RandomModel.NODES);
                assertThat(updated).containsKey("part1");
                assertThat(histories).as("seed %d, %s", seed, strategy).hasSize(1);
                tried.add(strategy);
            }
        }
        assertThat(tried).containsExactly(Strategy.values());
    }

    /** The model gets just the policies that its errors ask for, and all else stays private. */
    @Test
    void aValueReachesAnotherOrganisationOnlyIfAPolicyShowsIt() throws Exception {
        int crossed = 0;
        for (int seed = 0; seed < 2 * SEEDS; seed++) {
            var model = new RandomModel(seed);
            Topology closed = read(model.text(List.of()));
            for (Strategy strategy : Strategy.values()) {
                String problems = problems(closed, strategy);
                assertThat(problems).doesNotContainPattern(MARKER);
                if (problems.contains("no value passes between agents")) {
                    continue;
                }
                List<MatchResult> advice = ADVICE.matcher(problems).results().toList();
                Set<String> shown = new HashSet<>();
                advice.forEach(each -> Stream.of(each.group(2).split(", ", -1))
                        .forEach(value -> shown.add("<" + each.group(1) + "." + value + "> " + each.group(3))));
                var fleet = new Rehearsal(folder);
                fleet.deploy(
                        read(model.text(advice.stream().map(MatchResult::group).toList())), strategy);
                for (String reader : Stream.concat(RandomModel.AGENTS.stream(), Stream.of(Exchange.OPERATORS))
                        .toList()) {
                    String organisation = RandomModel.organisationOf(reader);
                    List<String> foreign = MARKER.matcher(fleet.receivedBy(reader))
                            .results()
                            .filter(marker -> !RandomModel.organisationOf(
                                            model.agentOf(Integer.parseInt(marker.group(1))))
                                    .equals(organisation))
                            .map(marker -> marker.group() + " " + organisation)
                            .toList();
                    assertThat(shown).as("seed %d, %s", seed, strategy).containsAll(foreign);
                    crossed += foreign.size();
                }
            }
        }
        assertThat(crossed).isPositive();
    }

    @Test
    void theSeparatedStrategiesGiveNoNameTypeOrValueOfAnotherAgentsNode() throws Exception {
        for (int seed = 0; seed < SEEDS; seed++) {
            var model = new RandomModel(seed);
            Topology topology = read(model.text(OPEN));
            Strategy strategy = seed % 3 == 0 ? Strategy.SEPARATED : Strategy.SEPARATED_NETWORK;
            var fleet = new Rehearsal(folder);
            fleet.deploy(topology, strategy);
            Map<String, Subgraph> subgraphs = split(topology, strategy).subgraphs();
            Map<String, Subgraph> again =
                    split(read(model.text(OPEN)), strategy).subgraphs();
            for (int node = 0; node < RandomModel.NODES; node++) {
                for (String agent : subgraphs.keySet()) {
                    if (!agent.equals(model.agentOf(node)) && !agent.equals(Exchange.OPERATORS)) {
                        byte[] text = TemplateWriter.write(subgraphs.get(agent).topology());
                        assertThat(text)
                                .isEqualTo(TemplateWriter.write(again.get(agent).topology()));
                        assertThat(new String(text, UTF_8)
                                        + MARKER.matcher(fleet.receivedBy(agent))
                                                .replaceAll(strategy == Strategy.SEPARATED ? "$0" : ""))
                                .as("seed %d, %s", seed, agent)
                                .doesNotContain("part" + node, "Kind" + node);
                    }
                }
            }
        }
    }

    static Split split(Topology model, Strategy strategy) throws InvalidModelException {
        return Split.of(model, Rehearsal.agents(), Rehearsal.digestsOf(model), strategy);
    }

    static String problems(Topology model, Strategy strategy) {
        try {
            split(model, strategy);
            return "";
        } catch (InvalidModelException e) {
            return e.problems().stream().map(Problem::toString).collect(joining("\n"));
        }
    }
}
