package dev.tutti.agent;

import dev.tutti.agent.control.Control;
import dev.tutti.agent.control.Inspection;
import dev.tutti.agent.download.HttpsCourier;
import dev.tutti.agent.feed.PluginSettings;
import dev.tutti.agent.operation.Operations;
import dev.tutti.agent.platform.Facts;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.platform.Sensors;
import dev.tutti.agent.plugin.PluginHandlers;
import dev.tutti.agent.plugin.Switchboard;
import dev.tutti.agent.secret.Supply;
import dev.tutti.api.operation.Executor;
import dev.tutti.api.process.Processes;
import dev.tutti.api.request.RequestHandler;
import dev.tutti.identity.LocalSecrets;
import dev.tutti.identity.Settings;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Wires the agent to a real gateway. Executors, request handlers and the transport come and go while it runs. */
@Component(immediate = true)
public final class AgentComponent {
    /** Longer than it takes to end a process that ignores SIGTERM. */
    private static final Duration WIND_DOWN = Duration.ofSeconds(20);

    private final BundleContext context;
    private final AgentThread thread = new AgentThread();
    private final HttpsCourier courier = new HttpsCourier(thread::post, AgentComponent::log);
    private final Switchboard switchboard = new Switchboard(this::servicesChanged);
    private final PluginHandlers handlers = new PluginHandlers(switchboard, thread::post);

    private final Operations operations;
    private final Agent agent;
    private final Dialling dialling;
    private final Watchdog watchdog;
    private final ServiceRegistration<?> controls;

    @Activate
    public AgentComponent(BundleContext context, @Reference Enrolled enrolled, @Reference Processes processes)
            throws IOException {
        this.context = context;
        Path home = Path.of(context.getProperty("tutti.agent.home")).toAbsolutePath();
        Keyring keyring;
        OwnLabels labels;
        try {
            keyring = Keyring.ofAgent(home, AgentComponent::log);
            SelfTest.runIfNew(home.resolve("state"));
            Supplier<Settings> settings = enrolled.settings();
            String boot = Gateway.boot();
            operations = new Operations(
                    keyring.self(),
                    home,
                    settings,
                    pluginSettings(keyring, home, settings),
                    boot,
                    processes,
                    switchboard,
                    thread::post,
                    WIND_DOWN);
            labels = new OwnLabels(home, keyring.self().name(), settings, AgentComponent::log);
            var platform = new Platform(
                    Disk.REAL,
                    home.resolve("state"),
                    InstantSource.system(),
                    thread::millis,
                    new SecureRandom(),
                    boot,
                    operations,
                    courier,
                    settings,
                    new Facts(labels, new Sensors(Path.of("/"), home)).doubtingLabelsWhile(labels::isDamaged),
                    AgentComponent::log);
            agent = new Agent(keyring, platform, handlers, thread::post);
            dialling = new Dialling(keyring, agent, thread);
        } catch (IOException | RuntimeException | LinkageError e) {
            giveUp(context, "cannot start: " + e);
            throw e;
        }
        var control = new Controls(agent, thread, switchboard, operations.traffic());
        for (Executor own : List.of(
                new SelectionExecutor(agent, thread),
                new AddressExecutor(),
                new SettingsExecutor(home, enrolled.settings(), labels, keyring, dialling, control, agent, thread))) {
            switchboard.add(context.getBundle().getBundleId(), own);
        }
        thread.start(agent, this::broken);
        watchdog = Watchdog.over(thread::post, AgentComponent::log);
        controls = context.registerService(
                new String[] {Control.class.getName(), Inspection.class.getName()}, control, null);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addExecutor(Executor executor, ServiceReference<?> reference) {
        switchboard.add(reference.getBundle().getBundleId(), executor);
    }

    void removeExecutor(Executor executor) throws InterruptedException {
        switchboard.remove(executor);
        operations.withdraw(executor);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addHandler(RequestHandler handler, ServiceReference<?> reference) {
        switchboard.add(reference.getBundle().getBundleId(), Set.of(handler.kind()), handler);
    }

    void removeHandler(RequestHandler handler) {
        switchboard.remove(handler);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addTransport(Transport transport, ServiceReference<?> reference) {
        switchboard.add(reference.getBundle().getBundleId(), Set.of(Dialling.TRANSPORT), transport);
    }

    void removeTransport(Transport transport) {
        switchboard.remove(transport);
    }

    private static Supplier<Map<String, String>> pluginSettings(
            Keyring keyring, Path home, Supplier<Settings> settings) {
        String own = keyring.self().address().organisation();
        return () -> new PluginSettings(settings, new Supply(keyring, new LocalSecrets(home), settings, own, any -> {}))
                .now();
    }

    private void servicesChanged() {
        thread.post(operations::executorsChanged);
        thread.post(agent::executorsChanged);
        dialling.follow(switchboard);
    }

    @Deactivate
    void deactivate() throws InterruptedException {
        watchdog.close();
        controls.unregister();
        dialling.close();
        thread.stop();
        handlers.close();
        courier.close();
        operations.close();
    }

    private void broken(Throwable fault) {
        var trace = new StringWriter();
        fault.printStackTrace(new PrintWriter(trace));
        giveUp(context, "stopping, to start again from the journal: " + trace);
    }

    /** A process that has ended is restarted by its service manager; one that idles is not. */
    static void giveUp(BundleContext context, String why) {
        log(why);
        try {
            context.getBundle(Constants.SYSTEM_BUNDLE_ID).stop();
        } catch (BundleException e) {
            log("cannot stop the framework: " + e.getMessage());
        }
    }

    static void log(String line) {
        System.err.println(Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + line);
    }
}
