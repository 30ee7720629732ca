package dev.tutti.gogo.internal;

import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.felix.gogo.runtime.Closure;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.apache.felix.service.command.Job;
import org.apache.felix.service.command.Result;
import org.apache.felix.service.threadio.ThreadIO;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;

/**
 * One command line. It has a Gogo session of its own, since closing that is the one sure way to interrupt all that the
 * line has started. Only the variables pass from one to the next.
 */
final class Execution implements ThreadIO {
    private static final int MOST_STAGES = 32;
    private static final int MOST_IN_VARIABLES = 1 << 20;
    private static final Pattern ASSIGNMENT = Pattern.compile("\\s*\\S+\\s+=(\\s|$)");

    /** Gogo would make the whole list in memory. */
    private static final Pattern HUGE_RANGE = Pattern.compile("\\{-?\\d{5,}\\.\\.|\\{-?\\d+\\.\\.-?\\d{5}");

    private final BundleContext context;
    private final ThreadIO streams;
    private final Way way;
    private final Map<String, Object> variables;
    private final Transcript transcript = new Transcript();

    /** Those that run a part of the line now. */
    private final Set<Thread> stages = ConcurrentHashMap.newKeySet();

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private volatile boolean interpreting = true;
    private volatile String lastFailure = "";

    Execution(BundleContext context, ThreadIO streams, Way way, Map<String, Object> variables) {
        this.context = context;
        this.streams = streams;
        this.way = way;
        this.variables = variables;
    }

    Transcript transcript() {
        return transcript;
    }

    /** One that has been cancelled is alive until it has taken notice. */
    boolean isAlive() {
        return interpreting || !stages.isEmpty();
    }

    boolean isOver() {
        return threads.stream().noneMatch(Thread::isAlive);
    }

    List<Thread> threads() {
        return List.copyOf(threads);
    }

    void start(String command, Duration unattended) {
        Thread interpreter = Threads.daemon("command", () -> interpret(command));
        Thread watcher = Threads.daemon("watcher", () -> {
            try {
                transcript.watch(unattended, interpreter::interrupt);
            } catch (InterruptedException e) {
                transcript.drop(Sessions.STOPPING);
            }
        });
        threads.addAll(List.of(interpreter, watcher));
        interpreter.start();
        watcher.start();
    }

    private void interpret(String command) {
        String failure;
        try {
            failure = HUGE_RANGE.matcher(command).find() ? "a range has at most 4 digits" : execute(command);
        } catch (Exception | Error e) {
            failure = Failures.explain(e);
        }
        // In this order, the shell's next command finds this one's place free.
        interpreting = false;
        transcript.end(failure);
    }

    private String execute(String command) throws Exception {
        var processor = new Processor(context, this, way);
        // SCR offers the converter for its components only while there is such a service.
        ServiceRegistration<?> registration = context.registerService(CommandProcessor.class, processor, null);
        try (CommandSession session = processor.open(variables, transcript)) {
            session.setJobListener((job, before, now) -> {
                if (now == Job.Status.Done && job.parent() == null) {
                    report(session, job);
                }
            });
            try {
                session.execute(command);
            } finally {
                keepVariables(session);
            }
            return lastFailure;
        } finally {
            registration.unregister();
            processor.stop();
        }
    }

    /** Gogo returns only the value of the last statement, and {@code lb; status} should show both. */
    private void report(CommandSession session, Job job) {
        try {
            Result result = job.result();
            if (session.get(Closure.PIPE_EXCEPTION) != null) {
                lastFailure = "a command in the pipe has failed";
            } else {
                lastFailure = result.error() == 0 ? "" : "the command has failed with code " + result.error();
            }
            if (result.result() != null && !ASSIGNMENT.matcher(job.command()).lookingAt()) {
                String text = session.format(result.result(), Converter.INSPECT).toString();
                session.getConsole().print(text.isEmpty() || text.endsWith("\n") ? text : text + "\n");
            }
        } catch (RuntimeException | Error e) {
            transcript.end(Failures.explain(e));
        }
    }

    private void keepVariables(CommandSession session) {
        Map<String, Object> now = Processor.variablesOf(session);
        long size = now.entrySet().stream()
                .mapToLong(entry -> entry.getKey().length()
                        + (long) entry.getValue().toString().length())
                .sum();
        if (size > MOST_IN_VARIABLES) {
            throw new IllegalArgumentException("the variables are not changed: they would hold more than 1 MiB");
        }
        variables.keySet().retainAll(now.keySet());
        variables.putAll(now);
    }

    /** Gogo calls this on the thread of each part of the line, before that runs. */
    @Override
    public void setStreams(InputStream in, PrintStream out, PrintStream err) {
        streams.setStreams(in, transcript.metered(out), transcript.metered(err));
        threads.add(Thread.currentThread());
        stages.add(Thread.currentThread());
        if (stages.size() > MOST_STAGES) {
            String why = "stopped, since more than " + MOST_STAGES + " commands were running within each other";
            transcript.end(why);
            throw new IllegalStateException(why);
        }
    }

    @Override
    public void close() {
        // Gogo also calls this for a part whose redirection has failed, which never had streams.
        if (stages.remove(Thread.currentThread())) {
            streams.close();
        }
    }
}
