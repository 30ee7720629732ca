package dev.tutti.planner.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.planner.Topologies;
import dev.tutti.planner.unit.Units;
import dev.tutti.tosca.TemplateWriter;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Topology;
import dev.tutti.tosca.model.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTest {
    private static final String MODEL = """
            node_templates: {fan: {type: Tended}}
            workflows:
              cool:
                inputs:
                  speed: {type: integer, default: 1, constraints: [in_range: [1, 3]]}
                  mode: {type: string, required: false, constraints: [pattern: "[a-z]+", max_length: 4]}
                  space: {type: scalar-unit.size, default: 1 MB, constraints: [less_than: 1 GB]}
                  port: {type: PortDef, required: false}
                steps: {spin: {target: fan, activities: [call_operation: Care.cool]}}
              outer:
                inputs: {any: {type: integer}}
                steps: {only: {target: fan, activities: [inline: {workflow: cool, inputs: {speed: {get_input: any}}}]}}
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(textBlock = """
            cool,  speed, 3,
            cool,  speed, 4,      speed
            cool,  mode,  low,
            cool,  mode,  LOW,    mode
            cool,  mode,  quiet,  mode
            cool,  space, 900 MB,
            cool,  space, 2 GB,   space
            cool,  port,  70000,  port
            outer, any,   2,
            outer, any,   0,      speed
            """)
    void nothingRunsWithAnInputThatBreaksItsConstraints(String workflow, String input, String text, String broken)
            throws Exception {
        // A deployment's workflows are run from its record, which is a written template.
        Topology model = Topologies.read(
                Files.write(folder.resolve("written.yaml"), TemplateWriter.write(Topologies.of(folder, MODEL))));
        Value value = model.workflows().get(workflow).inputs().get(input).kind().parse(text);
        var world = new Obliging(new ArrayList<>());

        var run = new Run(Repertoire.of(model, Units.ofAll(model)), workflow, Map.of(input, value), world);

        assertThat(run.advance()).isTrue();
        if (broken == null) {
            assertThat(run.failure()).isNull();
            assertThat(world.calls()).containsExactly("Care.cool");
        } else {
            assertThat(run.failure()).contains("the input " + broken + " of cool does not meet its constraints");
            assertThat(world.calls()).isEmpty();
        }
    }

    private record Obliging(List<String> calls) implements World {
        @Override
        public Value valueOf(Slot slot) {
            return Value.NULL;
        }

        @Override
        public String stateOf(String node) {
            return "started";
        }

        @Override
        public void call(String node, String operation, Map<String, Value> inputs, Consumer<String> done) {
            calls.add(operation);
            done.accept(null);
        }

        @Override
        public void tell(String step, String how) {}
    }
}
