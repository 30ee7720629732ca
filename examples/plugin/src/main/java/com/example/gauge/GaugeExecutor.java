package com.example.gauge;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** Reads the first number in a file, which is how Linux shows most sensors. */
@Component
public final class GaugeExecutor implements Executor {
    @Override
    public Set<String> artifactTypes() {
        return Set.of("com.example.artifacts.Gauge");
    }

    @Override
    public Map<String, String> execute(OperationContext operation) throws OperationFailedException, IOException {
        Path file = Path.of(operation.environment().get("file"));
        if (!Files.isReadable(file)) {
            throw new OperationFailedException("there is no gauge at " + file);
        }
        String raw = Files.readString(file).strip().split("\\s", 2)[0];
        Files.writeString(operation.log(), file + " says " + raw + "\n", APPEND);
        try {
            BigDecimal scale = new BigDecimal(operation.environment().get("scale"));
            return Map.of("reading", new BigDecimal(raw).multiply(scale).stripTrailingZeros().toPlainString());
        } catch (NumberFormatException e) {
            throw new OperationFailedException("the reading and the scale must be numbers");
        }
    }
}
