package dev.tutti.agent.job;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.secret.Mask;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Settings;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.ChunkTopics;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.content.Parcel;
import dev.tutti.protocol.document.JobCall;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.protocol.document.JobReport;
import dev.tutti.protocol.document.JobReport.Standing;
import dev.tutti.protocol.document.JobReport.State;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** All that is sent of one job, and to whom. Its end is told only once the broker has what it has left. */
final class Dispatch {
    private static final int LARGEST_ENCLOSED = 8 << 10;

    /** Most jobs are over before it is worth telling that they are under way. */
    private static final long TELL_AFTER = 150;

    private static final Set<State> WORDED_FOR_ALL =
            Set.of(State.HELD, State.AWAITING_APPROVAL, State.REJECTED, State.MISSED);

    private final Premises premises;
    private final JobOrder order;
    private final JobFolder folder;
    private final Mask mask;
    private final Post post;
    private final Map<Address, Tap> taps = new HashMap<>();
    private boolean shared;
    private boolean started;
    private Harvest.@Nullable Result result;
    private @Nullable Shipment shipment;
    private @Nullable Standing told;
    private List<CompletableFuture<Void>> receipts = List.of();
    private long tellAt = Platform.NEVER;

    Dispatch(Premises premises, JobOrder order, JobFolder folder, Mask mask) {
        this.premises = premises;
        this.order = order;
        this.folder = folder;
        this.mask = mask;
        post = new Post(premises.uplink(), premises.agentThread());
    }

    /** Says at its start whether its owner gets the output. */
    void share(boolean withOwner) {
        started = true;
        shared = withOwner;
    }

    void ship(Harvest.Result left) throws IOException {
        result = left;
        taps.clear();
        Map<ChunkTopics, List<Content>> cargo = new LinkedHashMap<>();
        for (Address reader : order.readers()) {
            JobReport report = reportFor(reader, left.ending());
            cargo.put(
                    order.outbound(reader, premises.uplink().self()),
                    isEnclosed(left)
                            ? List.of(report.files().content())
                            : List.of(report.output().content(), report.files().content()));
        }
        shipment = new Shipment(post, folder, cargo);
    }

    boolean isShipping() {
        return shipment != null && !shipment.isDelivered();
    }

    /** Whether the broker has all that there is to tell. */
    boolean isDone() {
        return !isShipping()
                && told != null
                && told.state().isFinal()
                && receipts.stream().allMatch(Post::isAccepted);
    }

    void connected() {
        if (!receipts.stream().allMatch(Post::isAccepted)) {
            tellAgain();
        }
    }

    /** For an end that an earlier agent has most likely told. If not, the order is still on the broker, and has it told. */
    void takeForTold() {
        told = result == null || isShipping() ? null : result.ending();
    }

    void tellAgain() {
        told = null;
    }

    void hear(Topic topic, JobCall call) throws IOException {
        Address reader = topic.from().address();
        if (!order.readers().contains(reader)) {
            return;
        } else if (!topic.toInstance().equals(Instance.ALL)) {
            tellAgain();
        }
        if (shipment != null) {
            shipment.sendAgain(
                    order.outbound(reader, premises.uplink().self()),
                    call.wanted().chunks());
        } else if (started && mayRead(reader)) {
            taps.computeIfAbsent(reader, any -> new Tap(post, reader, order.id(), folder, mask))
                    .hear(call, premises.platform().now());
        }
    }

    /** Returns when it next has something to do. */
    long turn(Standing standing) throws IOException {
        if (!post.isOpen() || standing.state() == State.PENDING) {
            return Platform.NEVER;
        }
        long now = premises.platform().now();
        long due = Platform.NEVER;
        for (Tap tap : taps.values()) {
            due = Math.min(due, tap.turn(now));
        }
        Standing shown = standing;
        try {
            if (shipment != null && !shipment.proceed()) {
                shown = new Standing(State.SENDING, standing.exitCode(), "");
            }
        } catch (NoSuchFileException damaged) {
            ship(new Harvest.Result(
                    new Standing(State.FAILED, standing.exitCode(), "its results are damaged on the gateway")));
        }
        shown = result != null && !isShipping() ? result.ending() : shown;
        tellAt = shown.equals(told)
                ? Platform.NEVER
                : Math.min(tellAt, shown.state().isFinal() ? now : now + TELL_AFTER);
        if (now >= tellAt) {
            tellAt = Platform.NEVER;
            tell(shown);
        }
        return Math.min(due, tellAt);
    }

    /** Takes off the broker what the one who cleans cannot reach, or does not know of. */
    void retract() throws IOException {
        for (Address reader : order.readers()) {
            premises.uplink().publish(Message.clearing(reportTopic(reader).toString()));
            if (shipment != null && (isShipping() || !reader.equals(order.owners()))) {
                shipment.retract(order.outbound(reader, premises.uplink().self()));
            }
        }
    }

    private void tell(Standing standing) {
        told = standing;
        receipts = order.readers().stream()
                .map(reader -> post.send(post.letter(reportTopic(reader), reportFor(reader, standing)), true))
                .toList();
    }

    private Topic reportTopic(Address reader) {
        return post.topic(reader, order.id() + JobReport.KEY + premises.uplink().incarnation());
    }

    private JobReport reportFor(Address reader, Standing standing) {
        if (!mayRead(reader)) {
            String note = standing.note().isEmpty() || (WORDED_FOR_ALL.contains(standing.state()) && !started)
                    ? standing.note()
                    : "only " + order.address().organisation() + " can see why";
            return new JobReport(
                    new Standing(standing.state(), standing.exitCode(), note), started, Parcel.EMPTY, Parcel.EMPTY, "");
        } else if (result == null || !standing.state().isFinal()) {
            return JobReport.of(standing);
        }
        // Files may be large, so they go one way only.
        boolean getsFiles = reader.equals(order.owners()) || !mayRead(order.owners());
        return new JobReport(
                standing, false, result.output(), getsFiles ? result.files() : Parcel.EMPTY, enclosure(result));
    }

    private boolean mayRead(Address reader) {
        return reader.equals(order.address().operators())
                || (started
                        ? shared
                        : !premises.consent().approversOf(order).isEmpty()
                                || premises.platform()
                                        .settings()
                                        .get()
                                        .grants(order.address(), reader.organisation(), Settings.Privilege.LOGS));
    }

    private static boolean isEnclosed(Harvest.Result left) {
        return left.output().size() <= LARGEST_ENCLOSED;
    }

    private String enclosure(Harvest.Result left) {
        try (InputStream in =
                new ChunkStore(Disk.REAL, folder.outbox()).open(left.output().content())) {
            return isEnclosed(left) ? Base64.getEncoder().encodeToString(in.readAllBytes()) : "";
        } catch (IOException damaged) {
            return "";
        }
    }
}
