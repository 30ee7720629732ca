package dev.tutti.cli;

import dev.tutti.tosca.JsonSchema;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
        name = "schema",
        description = "Print a JSON Schema of TOSCA files, with which an editor completes and checks keys.",
        footer = "  tutti schema >tosca.schema.json")
final class SchemaCommand extends Action {
    @Override
    public Integer call() throws IOException {
        terminal().json(JsonSchema.build());
        return Tutti.DONE;
    }
}
