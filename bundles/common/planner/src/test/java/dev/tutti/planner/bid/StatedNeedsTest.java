package dev.tutti.planner.bid;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.planner.Topologies;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatedNeedsTest {
    @TempDir
    Path folder;

    private List<String> tenders(String sections) throws IOException, InvalidModelException {
        return Tender.in(Topologies.split(Topologies.of(folder, sections))).stream()
                .map(each ->
                        each.agent() + " " + each.count() + ": " + each.needs().describe())
                .toList();
    }

    @Test
    void needsComeFromHostsFiltersAndPoliciesAndAHostsIncludeThoseOfItsGuests() throws Exception {
        assertThat(tenders("""
                node_templates:
                  box: {type: Compute, capabilities: {host: {properties: {num_cpus: 2, mem_size: 1 GiB}}}}
                  app: {type: SoftwareComponent, requirements: [host: box, dependency: db]}
                  outside: {type: Compute, capabilities: {host: {properties: {disk_size: 1 MB}}}}
                  guest: {type: SoftwareComponent, requirements: [host: outside]}
                  db:
                    type: SoftwareComponent
                    requirements:
                      - host:
                          node_filter:
                            capabilities:
                              - host:
                                  properties:
                                    - num_cpus: {in_range: [3, 8]}
                                    - mem_size: {greater_than: 2 GiB}
                groups:
                  a: {type: AgentGroupDefinition, members: [box], properties: {count: 2}}
                  b: {type: AgentGroupDefinition, members: [db], properties: {count: 1}}
                  c: {type: AgentGroupDefinition, members: [guest], properties: {count: 1}}
                policies:
                  - room:
                      type: tutti.policies.Needs
                      targets: [app]
                      properties: {num_cpus: 2.5, mem_size: 100 MiB, storage: [ssd], peer: db, max_latency: 0.05 s}
                """))
                .containsExactly(
                        "a 2: 2.5 cores, 1024 MiB of memory, ssd, 50 ms to b",
                        "b 1: 3 cores, 2049 MiB of memory",
                        "c 1: 1 MiB of disk");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            count: 0   | mem_size: 1 MB                 | must be a number from 1 to 256
            count: 257 | mem_size: 1 MB                 | must be a number from 1 to 256
            count: 1   | num_cpus: -1.0                 | cannot be reserved
            count: 1   | peer: db                       | both 'peer' and 'max_latency'
            count: 1   | peer: none, max_latency: 1 ms  | which is no node on an agent
            count: 1   | peer: db, max_latency: 1 ms    | add a requirement between them
            agent: a   | peer: db, max_latency: 1 ms    | give the group of 'app' a count
            count: 1   | storage: [tape]                | valid_values
            """)
    void whatCannotBeMeantIsRefusedWithItsPlace(String group, String needs, String message) {
        assertThatThrownBy(() -> tenders("""
                node_templates: {app: {type: SoftwareComponent}, db: {type: SoftwareComponent}}
                groups:
                  a: {type: AgentGroupDefinition, members: [app], properties: {%s}}
                  b: {type: AgentGroupDefinition, members: [db]}
                policies: [room: {type: tutti.policies.Needs, targets: [app], properties: {%s}}]
                """.formatted(group, needs))).hasMessageContainingAll("model.yaml:", message);
    }

    private static final String SIZED = """
            node_templates:
              one: {type: Compute, capabilities: {host: {properties: {num_cpus: 4}}}}
              two: {type: Compute, capabilities: {host: {properties: {num_cpus: 4}}}}
              app: {type: SoftwareComponent, requirements: [host: one]}
              far: {type: Compute, capabilities: {host: {properties: {num_cpus: 4}}}}
            groups:
              a: {type: AgentGroupDefinition, members: [one, two]}
              b: {type: AgentGroupDefinition, members: [far], properties: {%s}}
            policies: [%s]
            """;

    @Test
    void withNoCountAHostsSizeIsANeedOnlyUnderAllOrNothing() throws Exception {
        assertThat(tenders(SIZED.formatted("", ""))).isEmpty();
        assertThat(tenders(SIZED.formatted(
                        "", "room: {type: tutti.policies.Needs, targets: [app], properties: {num_cpus: 0.5}}")))
                .containsExactly("a 0: 0.5 cores");
        assertThat(tenders(SIZED.formatted("", "all: {type: tutti.policies.AllOrNothing, targets: [app]}")))
                .containsExactly("a 0: 8 cores");
    }

    @Test
    void allOrNothingIsRefusedForAnAgentWithACountAndForNoOther() throws Exception {
        assertThatThrownBy(() -> tenders(SIZED.formatted("count: 1", "all: {type: tutti.policies.AllOrNothing}")))
                .hasMessageContainingAll("model.yaml:", "'all' cannot be all-or-nothing on b", "remove the count");
        assertThat(tenders(SIZED.formatted("count: 1", "all: {type: tutti.policies.AllOrNothing, targets: [a]}")))
                .containsExactly("a 0: 8 cores", "b 1: 4 cores");
    }
}
