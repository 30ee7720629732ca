package dev.tutti.api.request;

import java.io.IOException;
import java.util.Map;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Answers one kind of request. Register one as a service; it may come and go while the agent runs. The agent has
 * checked that the request is signed by an operator of its own organisation, has not expired and has not run before.
 */
@ConsumerType
public interface RequestHandler {
    /** The kind that this answers, asked once. */
    String kind();

    /**
     * Blocks until the request has been carried out. Called from several threads at once.
     *
     * @param from the operator, as {@code operators/name@organisation}
     * @return the answer, at most 600,000 characters in all
     * @throws IOException to refuse, with a message for the operator
     * @throws InterruptedException when the agent is stopping
     */
    Map<String, String> answer(String from, Map<String, String> arguments) throws IOException, InterruptedException;
}
