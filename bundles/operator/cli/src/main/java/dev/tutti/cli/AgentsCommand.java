package dev.tutti.cli;

import dev.tutti.cli.print.InventoryText;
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
        description = "List your organisation's instances with their facts, and those of others that grant you them.",
        footer = "  tutti agents '(&(site=berlin)(memory.free>=256))'")
final class AgentsCommand extends Action {
    @Parameters(paramLabel = "FILTER", arity = "0..1", description = "An LDAP filter on facts and labels.")
    @Nullable
    String filter;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Predicate<Inventory.Item> matching = filter == null ? any -> true : Inventory.matching(filter);
        try (Operator operator = dial()) {
            List<Inventory.Item> items =
                    operator.inventoryAlone().stream().filter(matching).toList();
            return print(() -> items.stream().map(Shapes::of).toList(), () -> InventoryText.of(items));
        }
    }
}
