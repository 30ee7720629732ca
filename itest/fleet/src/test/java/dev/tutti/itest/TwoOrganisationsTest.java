package dev.tutti.itest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types in the guide of {@code examples/two-organisations}, each block on the machine that its first line names. */
class TwoOrganisationsTest {
    private static final String BROKER = "broker-host";
    private static final List<String> WALLED =
            List.of("factory-office", "factory-gateway", "service-office", "service-gateway");
    private static final Pattern BLOCK = Pattern.compile("```sh\n# (.*)\n([^`]*)```");
    private static final Pattern PROMISED = Pattern.compile(" +# (.*)");

    @TempDir
    Path folder;

    private Machines machines;
    private final Map<String, String> preambles = new HashMap<>();
    private final Map<String, Command> servers = new HashMap<>();

    @Test
    @Tag("slow")
    void theGuideRunsOnMosquittoBehindFirewallsThatDropAllInboundConnections() throws IOException {
        machines = new Machines(
                folder, Stream.concat(Stream.of(BROKER), WALLED.stream()).toList());
        Machines running = machines;
        try (running) {
            raiseFirewalls();
            followGuide();
            Path shared = folder.resolve("two-organisations");
            assertThat(FleetTest.everythingIn(shared.resolve("line"))).contains("eleven-herbs");
            for (String elsewhere : List.of("desk", "service", "broker")) {
                assertThat(FleetTest.everythingIn(shared.resolve(elsewhere))).doesNotContain("eleven-herbs");
            }

            // The guide has ended with a revocation. The gateway's connection ends, and the other one comes back.
            Await.until(() -> assertThat(servers.get(BROKER).errSoFar())
                    .containsSubsequence("Restarting Mosquitto", "Mosquitto listens", "certificate verify failed"));
            // Mosquitto refuses an admin whose revocation list it has not loaded.
            type("service-office", """
                    tutti org add second --role admin --out second.json
                    export TUTTI_HOME="$PWD/second"
                    tutti org join second.json
                    """).result().ok();
            Await.until(() -> assertThat(
                            type("service-office", "tutti agents").result().ok().out())
                    .containsPattern("desk@service +1 +online"));
            assertThat(type("factory-gateway", "ss -Htn state established")
                            .result()
                            .ok()
                            .out())
                    .isEmpty();
            assertThat(servers.get(BROKER).errSoFar()).containsOnlyOnce("Restarting Mosquitto");
        }
    }

    /** A listener on each machine can be reached before, and not afterwards. */
    private void raiseFirewalls() {
        WALLED.forEach(name -> machines.on(
                name, "python3 -c 'import socket, signal; s = socket.create_server((\"\", 9)); signal.pause()'"));
        String knock =
                "python3 -c 'import socket, sys; [socket.create_connection((each, 9), 1) for each in sys.argv[1:]]' ";
        Await.until(() -> machines.on(
                        BROKER, knock + WALLED.stream().map(machines::addressOf).collect(joining(" ")))
                .result()
                .ok());
        WALLED.forEach(machines::dropInbound);
        WALLED.stream()
                .map(name -> machines.on(BROKER, knock + machines.addressOf(name)))
                .toList()
                .forEach(attempt -> assertThat(attempt.result().exits(1).err()).contains("timed out"));
    }

    private void followGuide() throws IOException {
        List<MatchResult> blocks = BLOCK.matcher(
                        Files.readString(OfflineTest.EXAMPLES.resolve("two-organisations/README.md")))
                .results()
                .toList();
        String everywhere = "cd '" + Command.CHECKOUT + "'\nexport BROKER_HOST=" + machines.addressOf(BROKER) + "\n"
                + blocks.get(0).group(2);
        Stream.concat(Stream.of(BROKER), WALLED.stream()).forEach(name -> preambles.put(name, everywhere));
        var printed = new StringBuilder();
        for (MatchResult block : blocks.subList(1, blocks.size())) {
            String machine = block.group(1);
            Command command = type(machine, block.group(2));
            if (!block.group(2).contains(" run ")) {
                String out = command.result().ok().out();
                PROMISED.matcher(block.group(2))
                        .results()
                        .forEach(promise -> assertThat(out).contains(promise.group(1)));
                printed.append(out);
            } else if (servers.put(machine, command) == null && machine.equals(BROKER)) {
                Await.until(() -> assertThat(command.errSoFar()).contains("Mosquitto listens"));
            }
        }
        assertThat(printed)
                .contains("=== start-monitor.sh", "is watching press")
                .doesNotContain("start-press.sh");
    }

    /** What a block exports holds for the later ones, as in one terminal. */
    private Command type(String machine, String block) {
        Command command = machines.on(machine, preambles.get(machine) + block);
        block.lines()
                .filter(line -> line.startsWith("export "))
                .forEach(line -> preambles.merge(machine, line + "\n", String::concat));
        return command;
    }
}
