package dev.tutti.gogo.internal;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.felix.gogo.runtime.Closure;
import org.apache.felix.gogo.runtime.CommandProcessorImpl;
import org.apache.felix.gogo.runtime.CommandProxy;
import org.apache.felix.gogo.runtime.CommandSessionImpl;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.apache.felix.service.command.Function;
import org.apache.felix.service.threadio.ThreadIO;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/**
 * Gogo's interpreter with the commands that are registered now, and a guard on whatever can cut the agent off. The
 * guard is against mistakes: whoever may open a shell may also deploy any code.
 */
final class Processor extends CommandProcessorImpl {
    private static final Set<String> UNSAFE = Set.of(
            "felix:bundlelevel",
            "felix:frameworklevel",
            "felix:install",
            "felix:refresh",
            "felix:resolve",
            "felix:start",
            "felix:stop",
            "felix:uninstall",
            "felix:update",
            "scr:disable",
            "scr:enable");

    private final BundleContext context;
    private final Way way;
    private final List<ServiceReference<?>> borrowed = new ArrayList<>();

    Processor(BundleContext context, ThreadIO streams, Way way) {
        super(streams);
        this.context = context;
        this.way = way;
    }

    /** By {@code scope:name}. Of two services with the same command, the higher ranked has it. */
    static SortedMap<String, ServiceReference<?>> commandsIn(BundleContext context) {
        SortedMap<String, ServiceReference<?>> commands = new TreeMap<>();
        for (ServiceReference<?> service : find(context, "(&(" + COMMAND_SCOPE + "=*)(" + COMMAND_FUNCTION + "=*))")) {
            Object names = service.getProperty(COMMAND_FUNCTION);
            Collection<?> each = names instanceof Object[] array
                    ? List.of(array)
                    : names instanceof Collection<?> collection ? collection : List.of(names);
            each.forEach(name -> commands.put(service.getProperty(COMMAND_SCOPE) + ":" + name, service));
        }
        return commands;
    }

    private static List<ServiceReference<?>> find(BundleContext context, String filter) {
        try {
            ServiceReference<?>[] found = context.getAllServiceReferences(null, filter);
            return found == null ? List.of() : Stream.of(found).sorted().toList();
        } catch (InvalidSyntaxException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** Its input is empty, so a command that reads it does not wait. */
    CommandSession open(Map<String, Object> variables, Transcript transcript) {
        commandsIn(context).forEach(this::add);
        addConverter(new BundleConverter(context));
        for (ServiceReference<?> service : find(context, "(objectClass=" + Converter.class.getName() + ")")) {
            if (context.getService(service) instanceof Converter converter) {
                borrowed.add(service);
                addConverter(converter);
            }
        }
        CommandSession session = createSession(InputStream.nullInputStream(), transcript.out(), transcript.err());
        // A plugin's command does not take the short name of one of these.
        session.put("SCOPE", "tutti:felix:gogo:*");
        // A '*' belongs to a pattern, and must not walk the gateway's disk.
        session.put(CommandSession.OPTION_NO_GLOB, true);
        variables.forEach(session::put);
        return session;
    }

    static Map<String, Object> variablesOf(CommandSession session) {
        Map<String, Object> variables = new HashMap<>(((CommandSessionImpl) session).getVariables());
        variables.remove(Closure.PIPE_EXCEPTION);
        return variables;
    }

    private void add(String command, ServiceReference<?> service) {
        String[] parts = command.split(":", 2);
        var proxy = new CommandProxy(context, service, parts[1]);
        Function guarded = (session, arguments) -> {
            if (UNSAFE.contains(command)) {
                guard(session, command + " can cut the agent off; `tutti plugin` changes plugins safely");
            }
            return proxy.execute(session, arguments);
        };
        addCommand(parts[0], guarded, parts[1]);
    }

    @Override
    public Object invoke(CommandSessionImpl session, Object target, String name, List<Object> arguments)
            throws Exception {
        guard(session, "calling the method '" + name + "' of an object can stop the agent");
        return super.invoke(session, target, name, arguments);
    }

    @Override
    public Path redirect(CommandSessionImpl session, Path path, int mode) {
        guard(session, "a redirection would use the gateway's files; put it outside the command");
        return super.redirect(session, path, mode);
    }

    /** Only who is at the gateway can mend what goes wrong. */
    private void guard(CommandSession session, String danger) {
        if (way != Way.SOCKET || !String.valueOf(session.get("unsafe")).equals("true")) {
            throw new IllegalStateException(
                    "refused: " + danger + ". It works only in `tutti-agent shell`, after `unsafe = true`");
        }
    }

    @Override
    public void stop() {
        super.stop();
        borrowed.forEach(context::ungetService);
    }
}
