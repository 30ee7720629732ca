package dev.tutti.cli;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.summary.Shapes;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "history", description = "List a deployment's revisions.", footer = "  tutti history app")
final class HistoryCommand extends Action {
    @Parameters(paramLabel = "ID", description = "The deployment.")
    String id;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Operator operator = dial()) {
            List<Map<String, @Nullable Object>> rows =
                    operator.deployment(id).revisions().stream().map(Shapes::of).toList();
            return print(() -> rows, () -> Texts.table(rows, "revision", "time", "author", "action", "summary"));
        }
    }
}
