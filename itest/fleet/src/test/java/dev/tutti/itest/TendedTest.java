package dev.tutti.itest;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;

/** Tests whose models also have the type Tended, with operations that run on request and a notification. */
abstract class TendedTest extends FleetTest {
    private static final String TYPES = """
            interface_types:
              Care:
                operations: {backup: {description: Saves.}, rotate: {description: Changes the token.}}
                notifications: {reading: {description: Tells the heat.}}
            node_types:
              Tended:
                derived_from: Part
                attributes:
                  token: {type: string, default: first}
                  degrees: {type: integer}
                interfaces:
                  Care:
                    type: Care
                    operations:
                      backup: {implementation: step.sh, inputs: *setting}
                      rotate: {implementation: rotate.sh, outputs: {token: [SELF, token]}}
                    notifications:
                      reading: {outputs: {degrees: [SELF, degrees]}}
            """;

    @BeforeEach
    void addTypes() throws IOException {
        app.file("parts.yaml", Files.readString(app.model.resolve("parts.yaml")).replace("node_types:\n", TYPES));
        app.file("rotate.sh", "export token=\"$NEW\"");
    }
}
