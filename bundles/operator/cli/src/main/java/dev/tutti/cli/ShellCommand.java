package dev.tutti.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.Correspondent;
import dev.tutti.client.Operator;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.storage.Json;
import dev.tutti.terminal.Screen;
import dev.tutti.terminal.Shell;
import dev.tutti.terminal.Wire;
import dev.tutti.terminal.wire.Answer;
import dev.tutti.terminal.wire.Call;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "shell",
        description = "Open an agent's Gogo shell, through the broker. Piped input is run as a script.",
        footer = "  tutti shell store/2 -c 'nodes | grep error'")
final class ShellCommand extends Action {
    @Parameters(paramLabel = "AGENT", description = "The agent; or the instance, if it has several.")
    String agent;

    @Option(
            names = {"-c", "--command"},
            paramLabel = "COMMAND",
            description = "Run this, and leave.")
    @Nullable
    String command;

    @Override
    public Integer call() throws IOException {
        // The shell keeps the time, since it needs the broker once more to cancel what has run out of it.
        try (Operator operator = Operator.dial(tutti().home, tutti().as, new PahoTransport(), null)) {
            var screen = new Screen("tutti", terminal().out(), terminal().err(), tutti().json);
            Path history = tutti().home.folder().resolve("shell-history");
            return new Shell(over(new Correspondent(operator, agent)), screen, history, tutti().timeout).run(command);
        }
    }

    private static Wire over(Correspondent agent) {
        return call -> {
            Map<String, String> reply = agent.ask(Call.KIND, Map.of(Call.KIND, new String(Json.write(call), UTF_8)));
            return Json.read(Answer.class, reply.getOrDefault(Call.KIND, "").getBytes(UTF_8));
        };
    }
}
