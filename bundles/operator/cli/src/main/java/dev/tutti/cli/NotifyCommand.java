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
        name = "notify",
        description = "Send a node one of its notifications, which sets attributes and fires triggers.",
        footer = "  tutti notify plant boiler Alarms.hot --output degrees=95")
final class NotifyCommand extends NodeRequest {
    @Parameters(index = "2", paramLabel = "EVENT", description = "INTERFACE.NOTIFICATION, or what a trigger calls it.")
    String notification;

    @Option(names = "--output", paramLabel = "KEY=VALUE", description = "An output of the notification.")
    Map<String, String> outputs = new LinkedHashMap<>();

    @Override
    int request(Deployment deployment, Nodes nodes) throws IOException, InterruptedException {
        return ask(nodes, Request.NOTIFY, notification, outputs);
    }
}
