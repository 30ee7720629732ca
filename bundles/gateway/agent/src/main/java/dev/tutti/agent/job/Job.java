package dev.tutti.agent.job;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.secret.Supply;
import dev.tutti.api.operation.User;
import dev.tutti.identity.Identity;
import dev.tutti.identity.LocalSecrets;
import dev.tutti.identity.Settings;
import dev.tutti.planner.reconcile.Stock;
import dev.tutti.protocol.document.Event;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.protocol.document.JobReport.Standing;
import dev.tutti.protocol.document.JobReport.State;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One job on this gateway, from its arrival until it is cleaned away. The ledger has it before it starts. */
final class Job {
    /** Nothing tells of a change to the clock or the settings, so a job that waits looks. */
    private static final long LOOK_EVERY = 2_000;

    private final Premises premises;
    private final Platform platform;
    private final JobOrder order;
    private final JobFolder folder;
    private final Supply supply;
    private final Dispatch dispatch;
    private @Nullable Approach approach;
    private @Nullable Execution execution;
    private Standing standing = new Standing(State.PENDING, "");
    private long size;
    private long lookAt;
    private boolean started;
    private boolean cleaned;

    Job(Premises premises, JobOrder order, JobFolder folder) {
        this.premises = premises;
        this.order = order;
        this.folder = folder;
        platform = premises.platform();
        var local = new LocalSecrets(platform.state().resolveSibling(""));
        supply = new Supply(
                premises.uplink().keyring(),
                local,
                platform.settings(),
                order.name().owner(),
                platform.log());
        dispatch = new Dispatch(premises, order, folder, supply.mask());
    }

    JobOrder order() {
        return order;
    }

    Dispatch dispatch() {
        return dispatch;
    }

    /** For one that the ledger does not have. */
    void approach(Identity signer) {
        approach = new Approach(premises, order, signer, folder);
    }

    /** For one of which only the ledger knows. */
    void recall(Standing ending) {
        standing = ending;
    }

    /** For one that an earlier agent has started. */
    void adopt(Execution.Start start, Ledger.Entry entry) throws IOException {
        started = true;
        dispatch.share(start.shared());
        if (entry.ending() != null || Files.exists(folder.result())) {
            finish(storedResult(Objects.requireNonNullElse(entry.ending(), Ledger.UNTOLD)));
            dispatch.takeForTold();
        } else {
            lookForSecrets();
            watch(new Execution(start, folder, premises.tools()), () -> true);
        }
    }

    private Harvest.Result storedResult(Standing otherwise) {
        try {
            return Json.read(Harvest.Result.class, folder.result());
        } catch (IOException missingOrDamaged) {
            return new Harvest.Result(otherwise);
        }
    }

    boolean hasEnded() {
        return standing.state().isFinal();
    }

    boolean hasPlace() {
        return execution != null || dispatch.isShipping() || (!hasEnded() && approach != null && approach.hasPlace());
    }

    /** Whether it may be removed now. */
    boolean isAtRest() {
        return execution == null && (approach == null || !approach.isBusy());
    }

    boolean isCleaned() {
        return cleaned;
    }

    /** Whether it has been started, and its folder is kept for what it has left. */
    boolean isKept() {
        return started;
    }

    /** Of what it has left, in bytes. */
    long size() {
        return size;
    }

    void connected() {
        dispatch.connected();
        if (approach != null) {
            approach.pause();
        }
    }

    void receive(byte[] chunk) {
        if (approach != null) {
            approach.receive(chunk);
        }
    }

    /** It is never started after this. One that runs is ended only if {@code halt} says so. */
    void callOff(Standing why, boolean halt) {
        if (execution != null && halt) {
            execution.stop(why);
        } else if (execution == null && !hasEnded()) {
            end(why);
        }
    }

    void clean() {
        cleaned = true;
    }

    void remove() throws IOException {
        if (approach != null) {
            approach.pause();
        }
        if (cleaned) {
            dispatch.retract();
        }
        platform.disk().delete(folder.path());
    }

    /** {@code mayStart} says that the broker has it, and has sent all else that it has. Returns when to come again. */
    long turn(boolean mayStart, boolean placeFree) throws IOException {
        String rejection = hasEnded() ? null : premises.consent().rejectionOf(order);
        if (rejection != null) {
            callOff(new Standing(State.REJECTED, rejection), true);
        }
        if (approach != null && !hasEnded() && mayStart) {
            advance(approach, placeFree);
        }
        if (approach != null && hasEnded() && isAtRest()) {
            approach.pause();
            approach = null;
            platform.disk().delete(folder.path());
        }
        if (execution != null && platform.now() >= lookAt) {
            lookForSecrets();
        }
        return hasEnded() ? Platform.NEVER : platform.now() + LOOK_EVERY;
    }

    /** Sends what there is to send, and returns when to come again. */
    long report() throws IOException {
        return cleaned ? Platform.NEVER : dispatch.turn(standing);
    }

    private void advance(Approach way, boolean placeFree) {
        try {
            Standing obstacle = way.advance(placeFree);
            if (obstacle != null && obstacle.state().isFinal()) {
                end(obstacle);
            } else if (obstacle != null) {
                standing = obstacle;
            } else if (premises.ledger().hasRoomFor(order)) {
                start(way.user());
            } else {
                standing = new Standing(State.QUEUED, "it remembers too many jobs that have not expired yet");
            }
        } catch (IOException | IllegalArgumentException e) {
            end(new Standing(State.FAILED, "it was not started: " + e.getMessage()));
        }
    }

    private void start(Optional<User> user) throws IOException {
        Map<String, String> environment = environment();
        Set<String> approvers = premises.consent().approversOf(order);
        boolean shared = !approvers.isEmpty()
                || platform.settings()
                        .get()
                        .grants(order.address(), order.name().owner(), Settings.Privilege.LOGS);
        var start = new Execution.Start(order, shared, platform.boot(), System.nanoTime());
        var begun = new Execution(start, folder, premises.tools());
        platform.disk().replace(folder.start(), Json.write(start));
        premises.ledger()
                .record(
                        new Ledger.Entry(order.id(), order.expires(), true, null),
                        List.of(event().with(Event.APPROVERS, approvers)));
        premises.odometer().advance();
        approach = null;
        started = true;
        dispatch.share(shared);
        watch(begun, () -> {
            begun.launch(environment, user);
            return true;
        });
    }

    private void watch(Execution running, Premises.Chore<Boolean> launch) throws IOException {
        execution = running;
        standing = new Standing(State.RUNNING, "");
        AtomicReference<Standing> known = new AtomicReference<>(new Standing(State.FAILED, ""));
        premises.aside(
                () -> {
                    launch.run();
                    Standing ending = running.await(platform.boot());
                    known.set(ending);
                    return new Harvest(folder, supply.mask(), ending)
                            .gather(order.task().get());
                },
                this::finish,
                why -> finish(new Harvest.Result(new Standing(
                        State.FAILED,
                        requireNonNull(known.get()).exitCode(),
                        supply.mask().over(why)))));
    }

    private void finish(Harvest.Result result) {
        execution = null;
        size = result.size();
        end(result.ending());
        try {
            dispatch.ship(result);
            Harvest.tidy(folder);
        } catch (IOException e) {
            platform.log("job " + order.id() + ": " + e.getMessage());
        }
    }

    /** With a full disk, only memory has it. */
    private void end(Standing ending) {
        standing = ending;
        Ledger ledger = premises.ledger();
        Ledger.Entry before = ledger.entryOf(order);
        // A stranger's jobs that never ran must not push others' events out of the trail.
        boolean audited = started || (!order.isAbroad() && ending.state().takesPart());
        Event event = event().with(Event.RESULT, ending.state().toString())
                .with(Event.EXIT_CODE, Objects.toString(ending.exitCode(), ""));
        try {
            if ((before == null || before.ending() == null) && ledger.hasRoomFor(order)) {
                ledger.record(
                        new Ledger.Entry(order.id(), order.expires(), started, ending),
                        audited ? List.of(event) : List.of());
            }
        } catch (IOException e) {
            platform.log("cannot note the end of job " + order.id() + ": " + e.getMessage());
        }
    }

    /** The command stays out, since it may hold a password. */
    private Event event() {
        return Event.of(platform.clock().instant(), "job", order.id())
                .with(Event.BY, order.author() + "@" + order.name().owner())
                .with(Event.RUN, order.id());
    }

    private Map<String, String> environment() throws IOException {
        Stock stock = lookForSecrets();
        Map<String, String> variables = new HashMap<>(order.task().environment());
        for (Map.Entry<String, String> wanted : order.task().secrets().entrySet()) {
            String value = supply.secrets().valueOf(wanted.getValue());
            if (value == null) {
                throw new IOException("the secret " + wanted.getValue() + " is not here; "
                        + stock.remedy().replace("%s", wanted.getValue()));
            }
            variables.put(wanted.getKey(), value);
        }
        variables.put("TUTTI_JOB", order.name().nameIn(order.address().organisation()));
        variables.put("TUTTI_AGENT", order.agent());
        variables.put("TUTTI_INSTANCE", premises.uplink().self().name());
        return variables;
    }

    /** A command can read them wherever workloads have put them, so all are masked that its owner may have. */
    private Stock lookForSecrets() throws IOException {
        lookAt = platform.now() + LOOK_EVERY;
        Set<String> names = new HashSet<>(supply.names());
        names.addAll(order.task().secrets().values());
        return supply.lookFor(names);
    }
}
