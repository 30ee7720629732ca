package dev.tutti.agent;

import dev.tutti.agent.download.HttpsCourier;
import dev.tutti.agent.operation.Operations;
import dev.tutti.agent.platform.Platform;
import dev.tutti.api.operation.Executor;
import dev.tutti.api.process.Processes;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.MutualTls;
import dev.tutti.protocol.JoseEnvelopes;
import dev.tutti.protocol.transport.Link;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Wires the agent to a real gateway. Executors and the transport come and go while it runs. */
@Component(immediate = true)
public final class AgentComponent {
    /** Longer than it takes to end a process that ignores SIGTERM. */
    private static final Duration WIND_DOWN = Duration.ofSeconds(20);

    private final BundleContext context;
    private final AgentThread thread = new AgentThread();
    private final HttpsCourier courier = new HttpsCourier(thread::post, AgentComponent::log);
    private final Fleet fleet;
    private final Credentials credentials;
    private final Operations operations;
    private final Agent agent;
    private final Map<Transport, Link> links = new ConcurrentHashMap<>();

    @Activate
    public AgentComponent(BundleContext context, @Reference Processes processes)
            throws IOException, GeneralSecurityException {
        this.context = context;
        try {
            Path home = Path.of(context.getProperty("tutti.agent.home")).toAbsolutePath();
            fleet = Fleet.readFrom(home);
            credentials = Credentials.readFrom(home);
            SelfTest.runIfNew(home.resolve("state"));
            operations = new Operations(credentials.instance(), processes, thread::post, WIND_DOWN);
            var platform = new Platform(
                    Disk.REAL,
                    home.resolve("state"),
                    InstantSource.system(),
                    thread::millis,
                    new SecureRandom(),
                    Gateway.boot(),
                    operations,
                    courier,
                    AgentComponent::log);
            agent = new Agent(credentials, new JoseEnvelopes(credentials, fleet), Gateway.facts(home), platform);
        } catch (IOException | GeneralSecurityException e) {
            giveUp(context, "cannot start: " + e);
            throw e;
        }
        thread.start(agent, this::broken);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addExecutor(Executor executor) {
        operations.add(executor);
        thread.post(agent::executorsChanged);
    }

    void removeExecutor(Executor executor) {
        operations.remove(executor);
        thread.post(agent::executorsChanged);
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    void setTransport(Transport transport) throws GeneralSecurityException {
        List.copyOf(links.keySet()).forEach(this::unsetTransport);
        Link.Sink sink = event -> thread.postWhenThereIsRoom(() -> agent.handle(event));
        links.put(
                transport,
                new Link(transport, fleet.brokers(), MutualTls.client(credentials, fleet), agent::will, sink));
    }

    void unsetTransport(Transport transport) {
        Link link = links.remove(transport);
        if (link != null) {
            link.close();
            thread.post(() -> agent.handle(new LinkEvent.Down("the transport has gone")));
        }
    }

    @Deactivate
    void deactivate() throws InterruptedException {
        thread.stop();
        courier.close();
        operations.close();
    }

    private void broken(Throwable fault) {
        var trace = new StringWriter();
        fault.printStackTrace(new PrintWriter(trace));
        giveUp(context, "stopping, to start again from the journal: " + trace);
    }

    /** A process that has ended is restarted by its service manager; one that idles is not. */
    private static void giveUp(BundleContext context, String why) {
        log(why);
        try {
            context.getBundle(Constants.SYSTEM_BUNDLE_ID).stop();
        } catch (BundleException e) {
            log("cannot stop the framework: " + e.getMessage());
        }
    }

    private static void log(String line) {
        System.err.println(Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + line);
    }
}
