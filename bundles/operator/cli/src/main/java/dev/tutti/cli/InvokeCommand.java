package dev.tutti.cli;

import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Nodes;
import dev.tutti.protocol.document.Request;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "invoke",
        description = "Run one operation of a node, on each instance that holds it, and print its outputs.",
        footer = "  tutti invoke app database Backup.take --input label=nightly")
final class InvokeCommand extends NodeRequest {
    @Parameters(index = "2", paramLabel = "INTERFACE.OPERATION", description = "As the node's type names it.")
    String operation;

    @Option(
            names = "--input",
            paramLabel = "KEY=VALUE",
            description = "An input of the operation, as text. It wins over the model's.")
    Map<String, String> inputs = new LinkedHashMap<>();

    @Override
    int request(Deployment deployment, Nodes nodes) throws IOException, InterruptedException {
        // A substituted node has its operations mapped to workflows.
        String workflow = node + "." + operation;
        return deployment.hasWorkflow(workflow)
                ? WorkflowCommand.conduct(this, nodes, deployment, workflow, inputs)
                : ask(nodes, Request.INVOKE, operation, inputs);
    }
}
