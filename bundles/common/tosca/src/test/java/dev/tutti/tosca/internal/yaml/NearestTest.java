package dev.tutti.tosca.internal.yaml;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NearestTest {
    private static final Set<String> MANY =
            IntStream.range(0, 100_000).mapToObj(n -> "server_" + n).collect(toSet());

    @ParameterizedTest
    @CsvSource(textBlock = """
            tpye, type
            propertys, properties
            Properties, properties
            requirments, requirements
            Compuet, tosca.nodes.Compute
            tosca.nodes.compute, tosca.nodes.Compute
            tosca.node.Compute, tosca.nodes.Compute
            tosca.nodes.Rest,
            ｔｙｐｅ, type
            type., type
            colour,
            x,
            """)
    void aSlipIsRecognisedAndAnotherWordIsNot(String wrong, String meant) {
        var known = List.of("type", "properties", "requirements", "y", "tosca.nodes.Root", "tosca.nodes.Compute");
        assertThat(Nearest.to(wrong, known)).isEqualTo(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sevrer_73519", "serve_73519", "server-73519", "serverr_73519", "Server_73519"})
    void oneSlipIsFoundAmongAnyNumberOfNames(String wrong) {
        assertThat(Nearest.to(wrong, MANY)).isEqualTo("server_73519");
    }
}
