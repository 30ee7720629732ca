package dev.tutti.gogo.internal;

import static org.apache.felix.service.command.CommandProcessor.COMMAND_FUNCTION;
import static org.apache.felix.service.command.CommandProcessor.COMMAND_SCOPE;

import dev.tutti.terminal.wire.Answer;
import dev.tutti.terminal.wire.Call;
import dev.tutti.terminal.wire.Names;
import java.io.IOException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.felix.gogo.command.Basic;
import org.apache.felix.gogo.command.Inspect;
import org.apache.felix.gogo.runtime.threadio.ThreadIOImpl;
import org.apache.felix.service.command.Descriptor;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;

/** All that is started when the shell is first used. */
final class Gogo {
    private static final long IDLE_SECONDS = 1800;

    private final BundleContext context;
    private final AgentCommands agent;
    private final ThreadIOImpl streams = new ThreadIOImpl();
    private final List<ServiceRegistration<?>> commands;
    private final Sessions remote;
    private final Sessions local;

    Gogo(BundleContext context, AgentCommands agent, UseJournal journal) {
        this.context = context;
        this.agent = agent;
        Duration idle = Duration.ofSeconds(Math.max(1, Long.getLong("tutti.shell.idleSeconds", IDLE_SECONDS)));
        // Each way has its own caps, so that nobody far away can shut out the one who has come to the site.
        remote = new Sessions(Way.BROKER, this, journal, idle);
        local = new Sessions(Way.SOCKET, this, journal, idle);
        BundleContext system = context.getBundle(Constants.SYSTEM_BUNDLE_ID).getBundleContext();
        commands = List.of(
                register("tutti", agent),
                register("tutti", journal),
                register("gogo", new TextCommands()),
                register("felix", new Basic(system)),
                register("felix", new Inspect(system)));
        // From here on System.out and System.err lead to the user on a command's threads, and to the log on all others.
        streams.start();
    }

    /** Felix's `log` is left out: there is no log service. */
    private ServiceRegistration<?> register(String scope, Object service) {
        String[] names = Stream.of(service.getClass().getMethods())
                .filter(method -> method.isAnnotationPresent(Descriptor.class))
                .map(Method::getName)
                .filter(name -> !name.equals("log"))
                .distinct()
                .toArray(String[]::new);
        return context.registerService(
                service.getClass().getName(),
                service,
                FrameworkUtil.asDictionary(Map.of(COMMAND_SCOPE, scope, COMMAND_FUNCTION, names)));
    }

    Answer answer(Way way, String user, Call call) throws IOException, InterruptedException {
        return (way == Way.BROKER ? remote : local).answer(user, call);
    }

    Execution prepare(Way way, Map<String, Object> variables) {
        return new Execution(context, streams, way, variables);
    }

    Names names() throws InterruptedException {
        return agent.names(List.copyOf(Processor.commandsIn(context).keySet()));
    }

    void close() throws InterruptedException {
        try {
            remote.close();
            local.close();
        } finally {
            streams.stop();
            commands.forEach(ServiceRegistration::unregister);
        }
    }
}
