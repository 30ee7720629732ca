package dev.tutti.client.job;

import dev.tutti.client.RefusedException;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.JobCall;
import dev.tutti.protocol.document.JobOutput;
import dev.tutti.protocol.document.JobReport.State;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Hands on each instance's output in order and once, whether it comes live, late, twice or only with the result. */
public final class Listening {
    private static final long CALL_EVERY = JobCall.LASTS / 3;
    private static final long LOOK_EVERY = 250;
    private static final long SILENCE = 5_000;

    /** Another organisation's instances are known only by their answers, and more of those may be on their way. */
    private static final long STRAGGLERS = 2_000;

    /** Is told of a job as it goes on, on the caller's thread. */
    public interface Observer {
        /** {@code stream} is a place in {@link JobOutput#STREAMS}. */
        void output(Instance instance, int stream, byte[] bytes) throws IOException;

        /** An end comes after all of the instance's output. */
        void changed(Job.Part part) throws IOException, InterruptedException;
    }

    private static final class Line {
        final List<Integer> places = new ArrayList<>(List.of(0, 0));
        Job.@Nullable Part told;
        boolean caughtUp;
        boolean ended;
        long askedAt = -SILENCE;
    }

    private record Live(Instance from, JobOutput output) {}

    private final Job job;
    private final Session session;
    private final Predicate<Instance> wanted;
    private final Observer observer;
    private final Map<Instance, Line> lines = new HashMap<>();
    private final Deque<Live> arrived = new ArrayDeque<>();
    private List<Job.Part> parts = List.of();
    private long callAt;
    private long newcomerAt;
    private boolean reconnected;

    public Listening(Job job, Predicate<Instance> wanted, Observer observer) {
        this.job = job;
        this.wanted = wanted;
        this.observer = observer;
        session = job.session();
        session.onConnect(() -> reconnected = true);
        session.read(Topic.Kind.OUTCOME, job.order().name(), (topic, message) -> {
            if (topic.key().equals(job.order().id() + JobOutput.KEY)
                    && job.isFor(topic.from())
                    && wanted.test(topic.from())) {
                arrived.add(
                        new Live(topic.from(), session.keyring().open(message).read(JobOutput.class)));
            }
        });
    }

    /** As they were last told. */
    public List<Job.Part> parts() {
        return parts;
    }

    /** Hands on all that has been written so far, as far as instances answer. */
    public void catchUp() throws IOException, InterruptedException {
        step();
        long until = now() + SILENCE;
        while (now() < until && parts.stream().anyMatch(this::hasMoreToSay)) {
            pause();
            until = step() ? now() + SILENCE : until;
        }
    }

    private boolean hasMoreToSay(Job.Part part) {
        return part.state() == State.RUNNING
                && part.online()
                && !part.report().withheld()
                && !lineOf(part.instance()).caughtUp;
    }

    /**
     * Returns whether it has ended wherever it has started, and on every instance that is online or, with {@code all}, known.
     * It returns false as soon as {@code enough} holds.
     */
    public boolean follow(boolean all, BooleanSupplier enough) throws IOException, InterruptedException {
        long rollAt = now() + SILENCE;
        for (step(); !isOver(all); step()) {
            if (enough.getAsBoolean()) {
                return false;
            } else if (now() >= rollAt && job.isAtHome() && session.isSynced()) {
                rollAt = now() + JobCall.LASTS;
                // A broker that has crashed has gateways down as online that are long gone.
                if (parts.stream()
                        .anyMatch(part -> part.online() && (part.state() == State.PENDING || !part.confirmed()))) {
                    job.roster().callRoll(List.of(job.order().address()), Duration.ofMillis(SILENCE));
                }
            } else {
                pause();
            }
        }
        return true;
    }

    private boolean isOver(boolean all) {
        if (session.line().date().toEpochMilli() > job.order().over()
                && parts.stream().noneMatch(part -> part.online() && part.state() == State.SENDING)) {
            return true;
        } else if (!job.isAtHome() && parts.isEmpty()) {
            return job.barred() != null;
        }
        boolean complete =
                job.isAtHome() || !job.order().instance().equals(Instance.ALL) || now() >= newcomerAt + STRAGGLERS;
        return complete
                && parts.stream()
                        .allMatch(part -> part.state().isFinal()
                                ? part.confirmed() || !part.online() || part.state() == State.EXPIRED
                                : !all && !part.online() && !part.state().isUnderWay());
    }

    private void pause() throws IOException, InterruptedException {
        long version = job.version();
        session.await("the job " + job.name(), LOOK_EVERY, () -> job.version() != version || !arrived.isEmpty());
    }

    /** Returns whether any output has come. */
    private boolean step() throws IOException, InterruptedException {
        boolean any = !arrived.isEmpty();
        while (!arrived.isEmpty()) {
            take(arrived.pop());
        }
        parts = job.parts().stream()
                .filter(part -> wanted.test(part.instance()))
                .toList();
        for (Job.Part part : parts) {
            tell(part, lineOf(part.instance()));
        }
        if (reconnected && session.isSynced()) {
            reconnected = false;
            for (Job.Part part : parts) {
                if (part.state().isUnderWay()) {
                    askFor(part.instance());
                }
            }
        }
        if (now() >= callAt && parts.stream().anyMatch(part -> part.state() == State.RUNNING)) {
            callAt = now() + CALL_EVERY;
            job.call(job.order().instance(), new JobCall(List.of()));
        }
        return any;
    }

    private void tell(Job.Part part, Line line) throws IOException, InterruptedException {
        Job.Part before = line.told;
        if (line.ended || part.equals(before)) {
            return;
        }
        line.told = part;
        if (part.state() == State.RUNNING) {
            // One call serves all that start at about the same time.
            callAt = Math.min(callAt, now() + LOOK_EVERY);
        } else if (part.state().isFinal() && part.confirmed()) {
            line.ended = true;
            List<byte[]> streams = new Results(job, part).streams();
            for (int stream = 0; stream < streams.size(); stream++) {
                hand(part.instance(), stream, 0, streams.get(stream));
            }
        }
        observer.changed(part);
    }

    private void take(Live live) throws IOException {
        Line line = lineOf(live.from());
        boolean whole = true;
        for (int stream = 0; stream < JobOutput.STREAMS.size() && !line.ended; stream++) {
            JobOutput.Piece piece = live.output().pieces().get(stream);
            whole &= hand(live.from(), stream, piece.from(), Base64.getDecoder().decode(piece.base64()));
        }
        line.caughtUp |= whole && live.output().caughtUp();
        if (!whole && now() >= line.askedAt + SILENCE) {
            askFor(live.from());
        }
    }

    /** Returns false if something before it has been missed. */
    private boolean hand(Instance instance, int stream, int from, byte[] bytes) throws IOException {
        List<Integer> places = lineOf(instance).places;
        int known = places.get(stream) - from;
        if (known >= 0 && known < bytes.length && from + bytes.length <= JobOutput.CAP) {
            places.set(stream, from + bytes.length);
            observer.output(instance, stream, Arrays.copyOfRange(bytes, known, bytes.length));
        }
        return known >= 0;
    }

    private void askFor(Instance instance) throws RefusedException {
        Line line = lineOf(instance);
        line.askedAt = now();
        job.call(instance.name(), new JobCall(line.places));
    }

    private Line lineOf(Instance instance) {
        return lines.computeIfAbsent(instance, any -> {
            newcomerAt = now();
            return new Line();
        });
    }

    private long now() {
        return session.line().millis();
    }
}
