package dev.tutti.itest.felix;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.test.common.annotation.InjectBundleContext;
import org.osgi.test.junit5.context.BundleContextExtension;

/** Gives each test a fresh node, and runs its operations as the agent does: on the service for the artifact's type. */
@ExtendWith(BundleContextExtension.class)
abstract class OnANode {
    @InjectBundleContext
    BundleContext context;

    Node node;

    @BeforeEach
    void makeNode(@TempDir Path folder) throws IOException {
        node = new Node(folder);
    }

    @AfterEach
    void leaveNothingRunning() throws IOException {
        node.killLeftovers();
    }

    Map<String, String> run(Node operation)
            throws InvalidSyntaxException, OperationFailedException, IOException, InterruptedException {
        return context.getServiceReferences(Executor.class, null).stream()
                .map(context::getService)
                .filter(executor -> executor.artifactTypes().containsAll(operation.artifactTypes()))
                .findFirst()
                .orElseThrow()
                .execute(operation);
    }

    AbstractThrowableAssert<?, ? extends Throwable> assertFails(Node operation) {
        return assertThatThrownBy(() -> run(operation)).isInstanceOf(OperationFailedException.class);
    }
}
