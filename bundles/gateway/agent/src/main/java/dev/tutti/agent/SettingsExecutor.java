package dev.tutti.agent;

import dev.tutti.agent.control.Control;
import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.SentLabels;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.settings.FleetFile;
import dev.tutti.settings.LiveSettings;
import dev.tutti.settings.Sent;
import dev.tutti.settings.SettingsFile;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes up the files of {@code tutti agent configure} and {@code tutti agent label}. {@code Grants} sees to it that no other model gets here. */
record SettingsExecutor(
        Path home,
        LiveSettings settings,
        OwnLabels labels,
        Keyring keyring,
        Dialling dialling,
        Control control,
        Agent agent,
        AgentThread thread)
        implements Executor {
    @Override
    public Set<String> artifactTypes() {
        return Set.of(TuttiTypes.SETTINGS);
    }

    /** One at a time: a cancelled trial has to be undone before the next begins. */
    @Override
    public synchronized Map<String, String> execute(OperationContext operation)
            throws OperationFailedException, InterruptedException {
        try {
            boolean undoing = operation.operation().equals("delete");
            if (operation.artifact().endsWith(SentLabels.FILE)) {
                labels.take(undoing ? SentLabels.NONE : Json.read(SentLabels.class, operation.artifact()));
                thread.ask(agent::reconsiderFacts);
            } else if (undoing) {
                // The fleet stays, or a gateway that has moved would go back to where nobody listens.
                change(operation, new byte[0], keyring.fleet(), null);
            } else {
                take(operation);
            }
            return Map.of();
        } catch (IOException | InvalidModelException e) {
            throw new OperationFailedException(String.valueOf(e.getMessage()));
        }
    }

    private void take(OperationContext operation)
            throws IOException, InvalidModelException, OperationFailedException, InterruptedException {
        byte[] content = Files.readAllBytes(operation.artifact().resolve(SettingsFile.NAME));
        Path file = operation.artifact().resolve(Fleet.FILE);
        Fleet own = Objects.requireNonNullElse(replaced(), keyring.fleet());
        if (Files.exists(file)) {
            change(operation, content, FleetFile.read(Fleet.FILE, Files.readAllBytes(file)), own);
        } else {
            change(operation, content, own, null);
        }
    }

    private @Nullable Fleet replaced() {
        try {
            return Sent.readFrom(home).replaced();
        } catch (IOException damagedAndAboutToBeWrittenAgain) {
            return null;
        }
    }

    private void change(OperationContext operation, byte[] content, Fleet next, @Nullable Fleet replaced)
            throws IOException, InvalidModelException, OperationFailedException, InterruptedException {
        Fleet now = keyring.fleet();
        FleetFile.checkSuccession(
                Fleet.FILE, now, next, keyring.self().address().organisation());
        Sent sent = Sent.of(content, next.equals(now) ? null : next, replaced);
        var trial = new Trial(
                operation.stateFolder().resolve("trial"), settings, keyring, dialling, control, agent, thread);
        trial.run(next, settings.preview(content).site(), () -> {
            sent.commit(Disk.REAL, home);
            settings.take(content);
            keyring.use(next);
        });

        thread.post(() -> {
            agent.reconsiderFacts();
            if (!next.organisations().equals(now.organisations())) {
                agent.listenAgain();
            }
        });
        sent.settle(Disk.REAL, home);
    }
}
