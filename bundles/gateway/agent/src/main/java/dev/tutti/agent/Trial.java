package dev.tutti.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.agent.control.Control;
import dev.tutti.agent.control.Inspection;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Site;
import dev.tutti.protocol.transport.OutboundSocket;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.settings.FleetFile;
import dev.tutti.settings.LiveSettings;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;

/**
 * Commits a change only once the agent has been heard by the way that it gives to the broker. Until then that way is in
 * memory alone, so a power cut undoes it; and nothing else of the change applies, so nobody gains a right for a while.
 *
 * @param note names the way that is being tried, so that a trial which was cut short is known as such
 */
record Trial(
        Path note,
        LiveSettings settings,
        Keyring keyring,
        Dialling dialling,
        Control control,
        Agent agent,
        AgentThread thread) {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("tutti.trial.seconds", 90));
    private static final String UNDONE = "the change is undone, since ";

    interface Commit {
        void run() throws IOException, InvalidModelException;
    }

    void run(Fleet next, Site site, Commit commit)
            throws IOException, InvalidModelException, OperationFailedException, InterruptedException {
        Fleet before = keyring.fleet();
        Site usual = settings.get().site();
        try {
            if (FleetFile.haveOneBroker(before, next)
                    && Objects.equals(usual.proxy(), site.proxy())
                    && Objects.equals(usual.noProxy(), site.noProxy())) {
                commit.run();
            } else {
                begin(Digests.of(next.brokers() + next.brokerRoot() + site.proxy() + site.noProxy()));
                attempt(before, next, site, commit);
            }
        } finally {
            Disk.REAL.delete(note);
        }
    }

    private void begin(String way) throws IOException, OperationFailedException {
        if (Files.exists(note) && Files.readString(note).equals(way)) {
            throw new OperationFailedException(UNDONE + "the agent ended, or the power was cut, while it was on trial");
        }
        Disk.REAL.replace(note, way.getBytes(UTF_8));
    }

    private void attempt(Fleet before, Fleet next, Site site, Commit commit)
            throws IOException, InvalidModelException, OperationFailedException, InterruptedException {
        boolean kept = false;
        try {
            AgentComponent.log("trying a new way to the broker, for " + PATIENCE.toSeconds() + " s at most");
            keyring.use(new Fleet(next.brokers(), next.brokerRoot(), before.organisations()));
            OutboundSocket.follow(() -> site);
            dialling.startOver();
            if (!control.awaitConnection(PATIENCE)) {
                Inspection.View view = thread.ask(agent::view);
                throw new OperationFailedException(UNDONE + "the agent was not heard through the broker within "
                        + PATIENCE.toSeconds() + " s: "
                        + (view.connected()
                                ? "the broker lets it in, but does not pass its messages on"
                                : view.link()));
            }
            commit.run();
            kept = true;
        } finally {
            OutboundSocket.follow(() -> settings.get().site());
            if (!kept) {
                AgentComponent.log("going back to the way that it had");
                keyring.use(before);
                dialling.startOver();
            }
        }
    }
}
