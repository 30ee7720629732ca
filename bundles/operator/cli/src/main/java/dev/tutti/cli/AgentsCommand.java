package dev.tutti.cli;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.session.Inventory;
import dev.tutti.client.summary.Shapes;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "agents",
        description = "List your organisation's agents.",
        footer = "  tutti agents '(&(site=berlin)(cores>=2))'")
final class AgentsCommand extends Action {
    @Parameters(paramLabel = "FILTER", arity = "0..1", description = "An LDAP filter on facts and labels.")
    @Nullable
    String filter;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Predicate<Inventory.Item> matching = filter == null ? any -> true : Inventory.matching(filter);
        try (Operator operator = dial()) {
            List<Inventory.Item> items =
                    Inventory.of(operator.roster()).stream().filter(matching).toList();
            return print(() -> items.stream().map(Shapes::of).toList(), () -> Texts.agents(items));
        }
    }
}
