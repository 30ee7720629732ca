package dev.tutti.cli;

import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Nodes;
import dev.tutti.client.session.Requester;
import java.io.IOException;
import picocli.CommandLine.Parameters;

/** A command that sends requests to a deployment's nodes. */
abstract class Requesting extends Reading {
    @Parameters(index = "0", paramLabel = "ID", description = "The deployment.")
    String id;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        try (Operator operator = dial()) {
            Requester requester = operator.requester();
            Deployment deployment = operator.deployment(id);
            return request(deployment, new Nodes(requester, deployment.status(audience())));
        }
    }

    /** Returns the exit code. */
    abstract int request(Deployment deployment, Nodes nodes) throws IOException, InterruptedException;
}
