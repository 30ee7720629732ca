package dev.tutti.agent;

import dev.tutti.agent.enrolment.FirstBoot;
import dev.tutti.agent.enrolment.SpentSeeds;
import dev.tutti.identity.Credentials;
import dev.tutti.protocol.transport.OutboundSocket;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.settings.LiveSettings;
import dev.tutti.settings.Sources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.util.tracker.ServiceTracker;

/** Holds the agent back until the gateway is enrolled. One that is enrolled already loads none of the code for that. */
@Component(immediate = true)
public final class EnrolmentComponent {
    private final BundleContext context;
    private final Sources sources;
    private final LiveSettings settings;
    private @Nullable Thread firstBoot;

    @Activate
    public EnrolmentComponent(BundleContext context) {
        this.context = context;
        sources = Sources.of(Path.of(context.getProperty("tutti.agent.home")).toAbsolutePath());
        settings = new LiveSettings(sources, AgentComponent::log);
        OutboundSocket.follow(() -> settings.get().site());
        if (Files.exists(sources.home().resolve(Credentials.FILE))) {
            startAgent();
        } else {
            firstBoot = new Thread(this::enrol, "tutti-first-boot");
            firstBoot.setDaemon(true);
            firstBoot.start();
        }
    }

    /** The transport is a plugin, which starts after this bundle. */
    private void enrol() {
        var transports = new ServiceTracker<Transport, Transport>(context, Transport.class, null);
        // Waiting to be accepted is no fault, however long it takes.
        Watchdog waiting = Watchdog.over(Runnable::run, AgentComponent::log);
        try (waiting) {
            transports.open();
            Transport any = (dial, listener) -> transports.waitForService(0).connect(dial, listener);
            new FirstBoot(sources, settings, any, AgentComponent::log).run();
            transports.close();
            startAgent();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        } catch (IOException | RuntimeException | LinkageError e) {
            if (!Thread.currentThread().isInterrupted()) {
                AgentComponent.giveUp(
                        context, "cannot enrol: " + (e.getClass() == IOException.class ? e.getMessage() : e));
            }
        }
    }

    private void startAgent() {
        if (!sources.seeds().isEmpty()) {
            new SpentSeeds(sources, AgentComponent::log).review(settings.get().site());
        }
        context.registerService(Enrolled.class, new Enrolled(settings), null);
    }

    @Deactivate
    void deactivate() {
        if (firstBoot != null) {
            firstBoot.interrupt();
        }
    }
}
