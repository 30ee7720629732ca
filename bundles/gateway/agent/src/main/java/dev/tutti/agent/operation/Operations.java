package dev.tutti.agent.operation;

import dev.tutti.agent.feed.Feeders;
import dev.tutti.agent.platform.NodeFolder;
import dev.tutti.agent.platform.NotGrantedException;
import dev.tutti.agent.platform.Workshop;
import dev.tutti.agent.plugin.Switchboard;
import dev.tutti.agent.secret.Mask;
import dev.tutti.agent.tenant.Grants;
import dev.tutti.agent.tenant.Users;
import dev.tutti.api.feed.Feeder;
import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.operation.Reach;
import dev.tutti.api.operation.User;
import dev.tutti.api.process.Processes;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Settings;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.reconcile.Job;
import dev.tutti.planner.reconcile.Outcome;
import dev.tutti.planner.reconcile.Readout;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Phase;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.EvaluationException;
import dev.tutti.tosca.model.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The workshop of a real gateway. An executor that throws or hangs fails its operation, and nothing else. */
@SuppressWarnings("FutureReturnValueIgnored") // Timers report through the outcome.
public final class Operations implements Workshop, AutoCloseable {

    private static final Path MEMORY = Path.of("/dev/shm");
    private static final int TAIL_BYTES = 1500;
    private static final int TAIL_LINES = 15;

    private final Instance self;
    private final Strikes strikes;
    private final Processes processes;
    private final Duration windDown;
    private final Consumer<Runnable> agentThread;
    private final Switchboard switchboard;
    private final Users users;
    private final Grants grants;
    private final Traffic traffic = new Traffic();
    private final Shifts shifts = new Shifts();
    private final Set<String> listened = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool(daemons("tutti-operation"));
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, daemons("tutti-timer"));
    private final LogCap logCap = new LogCap(timer);
    private final Supplier<Feeders> newFeeders;

    /** Made for the first feed. */
    private volatile @Nullable Feeders feeders;

    /** An executor has {@code windDown} to end its work, once its time is up or it has been told to. */
    public Operations(
            Instance self,
            Path home,
            Supplier<Settings> settings,
            Supplier<Map<String, String>> pluginSettings,
            String boot,
            Processes processes,
            Switchboard switchboard,
            Consumer<Runnable> agentThread,
            Duration windDown)
            throws IOException {
        users = new Users(home, self.address().organisation(), settings);
        grants = new Grants(self.address(), settings, switchboard);
        this.switchboard = switchboard;
        this.windDown = windDown;
        this.self = self;
        strikes = new Strikes(home.resolve("state/strikes"), boot);
        this.processes = processes;
        this.agentThread = agentThread;
        newFeeders = () -> new Feeders(
                new Feeders.Premises(self, home.resolve("state"), switchboard, grants, pluginSettings, agentThread));
        timer.setRemoveOnCancelPolicy(true);
        logCap.start();
    }

    public Traffic traffic() {
        return traffic;
    }

    /** An executor that goes while the agent is drained is being swapped. What still runs on it begins again later. */
    public void withdraw(Executor executor) throws InterruptedException {
        if (traffic.isStopped()) {
            shifts.callOutOf(executor, windDown);
        }
    }

    @Override
    public boolean canRun(Type artifact) {
        return artifact.equals(TuttiTypes.NO_SCRIPT) || switchboard.has(Executor.class, artifact.lineage());
    }

    @Override
    public void checkGranted(String owner, Blueprint revision) throws NotGrantedException {
        grants.check(owner, revision);
    }

    @Override
    public JobTools jobTools() {
        return new JobTools(processes, users, threads);
    }

    @Override
    public void lookAfter(NodeFolder folder, Mask mask) {
        logCap.watch(new NodeLog(folder.log(), mask));
    }

    @Override
    public Runnable start(Order order, Consumer<Outcome> done) {
        lookAfter(order.folder(), order.secrets().mask());
        var run = new Run(order);
        if (order.job().step().installsPlugin() || order.job().listens()) {
            // The one stops the traffic and waits for the rest to pass; the other may never end.
            launch(run, done, () -> {});
        } else {
            traffic.admit(() -> launch(run, done, traffic::leave));
        }
        return () -> run.end(new Outcome.Cancelled());
    }

    @Override
    public Runnable feed(Order order, Consumer<Readout> readouts, Consumer<Outcome> done) {
        Feeders all = Objects.requireNonNullElseGet(feeders, newFeeders);
        feeders = all;
        return all.start(order, readouts, done);
    }

    /** Call on the agent's thread. */
    public void executorsChanged() {
        if (feeders != null) {
            feeders.executorsChanged();
        }
    }

    private void launch(Run run, Consumer<Outcome> done, Runnable afterwards) {
        Order order = run.order;
        long limit = Context.timeoutOf(order.job().step()).plus(windDown).toMillis();
        Future<?> watchdog = timer.schedule(
                () -> run.end(new Outcome.Failed("its executor hung, and was given up on", null, "")),
                limit,
                TimeUnit.MILLISECONDS);
        run.outcome.thenAccept(outcome -> {
            watchdog.cancel(false);
            // An operation that the agent's own end has cut short stays begun, and runs again.
            if (!threads.isShutdown()) {
                agentThread.accept(() -> done.accept(outcome));
            }
            afterwards.run();
        });
        threads.execute(run);
    }

    private final class Run implements Runnable {
        private final Order order;
        private final NodeLog log;
        private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
        private @Nullable Thread thread;
        private @Nullable Outcome imposed;

        Run(Order order) {
            this.order = order;
            log = new NodeLog(order.folder().log(), order.secrets().mask());
        }

        synchronized void end(Outcome why) {
            if (imposed == null) {
                imposed = why;
                if (thread != null) {
                    thread.interrupt();
                }
                timer.schedule(() -> outcome.complete(why), windDown.toMillis(), TimeUnit.MILLISECONDS);
            }
        }

        private synchronized boolean isCancelled() {
            return imposed != null || threads.isShutdown();
        }

        private synchronized @Nullable Outcome runOn(@Nullable Thread current) {
            thread = current;
            return imposed;
        }

        @Override
        public void run() {
            Outcome early = runOn(Thread.currentThread());
            Outcome result = early != null ? early : endLeftovers(execute());
            LogCap.trim(log);
            LogCap.scrub(log);
            Outcome late = runOn(null);
            outcome.complete(late != null && !(result instanceof Outcome.Succeeded) ? late : result);
        }

        private Outcome execute() {
            Job job = order.job();
            long from = log.size();
            try {
                if (job.step().isNothing()) {
                    return new Outcome.Succeeded(Map.of());
                }
                if (job.listens()
                        && listened.add(order.folder().path() + " " + job.step().title())) {
                    // Its notes are in memory, so nothing else knows of one that an earlier agent has left.
                    endAll(Map.of(
                            Context.DATA,
                            order.folder().data().toString(),
                            Context.OPERATION,
                            job.step().title()));
                }
                if (job.listens() || (job.routine() && Files.isWritable(MEMORY))) {
                    return checkInMemory();
                }
                Context context = prepare(order.folder().notes());
                if (job.step().phase() != Phase.CHECK) {
                    log.note(job.step().title());
                    from = log.size();
                }
                return counted(context);
            } catch (OperationFailedException e) {
                return failed(
                        e.getMessage(), e.exitCode().isPresent() ? e.exitCode().getAsInt() : null, from);
            } catch (EvaluationException e) {
                return failed(e.getMessage(), null, from);
            } catch (InterruptedException e) {
                return failed("it was cancelled", null, from);
            } catch (Exception | Error e) {
                return failed(e.toString(), null, from);
            }
        }

        private Context prepare(Path notes) throws OperationFailedException, IOException, InterruptedException {
            // Settings that name a user who does not exist must not stand in the way of those that mend them.
            Optional<User> user = order.job().step().changesSettings() ? Optional.empty() : users.moveIn(order);
            Context context = Context.prepare(order, self, notes, user, this::isCancelled);
            new Copies(order, context, processes).place();
            return context;
        }

        private void endAll(Map<String, String> variables) throws IOException {
            processes.endAll(variables, users.possibleFor(order.deployment().owner()));
        }

        private Outcome counted(Context context) throws OperationFailedException, IOException, InterruptedException {
            String attempt = order.deployment() + " " + order.folder().path().getFileName() + " "
                    + order.job().step().fingerprint();
            try {
                strikes.begin(attempt);
                return handOver(context);
            } finally {
                // An end that the agent has drained for is no operation's fault.
                if (!threads.isShutdown() || traffic.isStopped()) {
                    strikes.end(attempt);
                }
            }
        }

        /** A check runs for ever at short intervals, and its executor's notes would wear the flash out. */
        private Outcome checkInMemory() throws OperationFailedException, IOException, InterruptedException {
            Path notes = Files.createTempDirectory(
                    Files.isWritable(MEMORY)
                            ? MEMORY
                            : Files.createDirectories(order.folder().notes()),
                    "tutti-check");
            try {
                return handOver(prepare(notes));
            } finally {
                Disk.REAL.delete(notes);
            }
        }

        private Outcome handOver(Context context) throws OperationFailedException, IOException, InterruptedException {
            try (Switchboard.Lease<Executor> executor = switchboard.take(Executor.class, context.artifactTypes())) {
                if (executor == null) {
                    return new Outcome.Cancelled();
                }
                grants.check(order, executor.reach());
                if (feeders != null && executor.service() instanceof Feeder) {
                    feeders.catchUp();
                }
                Context given = executor.reach() == Reach.CONTAINERS ? context.asTheAgent() : context;
                Map<String, String> outputs = shifts.work(executor.service(), given);
                if (outputs != null) {
                    return new Outcome.Succeeded(order.secrets().screen(order.job(), outputs));
                }
            }
            traffic.awaitResumption();
            return handOver(context);
        }

        private Outcome failed(@Nullable String message, @Nullable Integer exitCode, long from) {
            String output = "";
            try {
                output = log.tail(from, TAIL_BYTES, TAIL_LINES);
                log.note(order.job().step().title() + " failed: " + message);
            } catch (IOException e) {
                message += "; and its log cannot be written: " + e.getMessage();
            }
            return new Outcome.Failed(log.mask().over(String.valueOf(message)), exitCode, output);
        }

        /** What a node's start has forked ends with its stop, and all that the node has forked with its delete. */
        private Outcome endLeftovers(Outcome result) {
            String data = order.folder().data().toString();
            Phase phase = order.job().step().phase();
            try {
                if ((phase == Phase.STOP || order.job().callsOwn("stop"))
                        && !order.job().unit().isLink()) {
                    endAll(Map.of(Context.DATA, data, Context.OPERATION, "start"));
                } else if (phase == Phase.DELETE && !order.job().unit().isLink()) {
                    endAll(Map.of(Context.DATA, data));
                    logCap.forget(log);
                    if (feeders != null) {
                        feeders.forget(order.folder().path());
                    }
                }
                return result;
            } catch (IOException e) {
                return failed(e.getMessage(), null, log.size());
            }
        }
    }

    public static ThreadFactory daemons(String name) {
        return work -> {
            var thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Ends the operations under way. Workloads keep running. */
    @Override
    public void close() {
        threads.shutdownNow();
        try {
            threads.awaitTermination(windDown.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        timer.shutdownNow();
        if (feeders != null) {
            feeders.close();
        }
    }
}
