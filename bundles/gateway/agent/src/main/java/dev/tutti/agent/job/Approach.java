package dev.tutti.agent.job;

import dev.tutti.agent.operation.JobTools;
import dev.tutti.agent.platform.Facts;
import dev.tutti.agent.platform.Platform;
import dev.tutti.api.operation.User;
import dev.tutti.identity.Identity;
import dev.tutti.planner.facts.Filter;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.Content;
import dev.tutti.protocol.content.Download;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.protocol.document.JobReport.Standing;
import dev.tutti.protocol.document.JobReport.State;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A job's way to its start: all that can hold it back, and the fetching of its files. */
final class Approach {
    private final Premises premises;
    private final JobOrder order;
    private final Identity signer;
    private final JobFolder folder;
    private final long arrived;
    private boolean selected;
    private @Nullable Download download;
    private boolean preparing;
    private boolean prepared;
    private Optional<User> user = Optional.empty();
    private @Nullable String failure;

    Approach(Premises premises, JobOrder order, Identity signer, JobFolder folder) {
        this.premises = premises;
        this.order = order;
        this.signer = signer;
        this.folder = folder;
        arrived = premises.platform().now();
    }

    /** Whether it has one of the places of the jobs that run at once. */
    boolean hasPlace() {
        return download != null;
    }

    /** Whether another thread is at work in its folder. */
    boolean isBusy() {
        return preparing;
    }

    Optional<User> user() {
        return user;
    }

    /** What was asked for on this connection, or on the last, is no longer waited for. */
    void pause() {
        if (download != null) {
            download.pause(premises.uplink().connection());
        }
    }

    void receive(byte[] chunk) {
        try {
            if (download != null) {
                download.receive(chunk);
            }
        } catch (IOException e) {
            failure = "cannot store its files: " + e.getMessage();
        }
    }

    /** Null once it may start. */
    @Nullable
    Standing advance(boolean placeFree) throws IOException {
        Standing obstacle = obstacle();
        if (obstacle != null) {
            return obstacle;
        } else if (failure != null) {
            return new Standing(State.FAILED, failure);
        } else if (download == null) {
            if (!placeFree) {
                return new Standing(State.QUEUED, Jobs.AT_ONCE + " other jobs are under way");
            }
            Content content = order.task().put().content();
            // They are on disk twice for a moment, as chunks and as files.
            Harvest.checkRoom(
                    premises.platform().state(), order.task().put().size() * (Files.exists(folder.inbox()) ? 1 : 2));
            download = new Download(
                    new ChunkStore(premises.platform().disk(), folder.inbox()),
                    order.inbound(order.address()),
                    content);
        }
        if (!prepared && !preparing && download.proceed(premises.uplink().connection())) {
            prepare();
        }
        return prepared ? null : new Standing(State.FETCHING, "");
    }

    private void prepare() throws IOException {
        JobTools tools = premises.tools();
        premises.aside(
                () -> {
                    try {
                        user = Execution.prepare(order, folder, tools);
                        return true;
                    } catch (NoSuchFileException e) {
                        // A chunk that a power cut has torn is removed by the read, and then fetched again.
                        if (new ChunkStore(Disk.REAL, folder.inbox())
                                .missing(order.task().put().content())
                                .isEmpty()) {
                            throw e;
                        }
                        return false;
                    }
                },
                done -> {
                    preparing = false;
                    prepared = done;
                },
                why -> {
                    preparing = false;
                    failure = why;
                });
        preparing = true;
    }

    private @Nullable Standing obstacle() {
        Platform platform = premises.platform();
        long now = platform.clock().millis();
        // By the time of its arrival, or a slow clock would tick its way into a job that has long expired.
        if (now - (platform.now() - arrived) < order.issued() - JobOrder.CLOCK_TOLERANCE) {
            return new Standing(
                    State.HELD, "its clock is behind the job's date, so it holds the job back until that is set");
        } else if (now >= order.expires() || premises.ledger().mayHaveForgotten(order)) {
            return new Standing(
                    State.EXPIRED,
                    "it had not started by " + Instant.ofEpochSecond(now / 1000)
                            + " on the gateway's clock; --expires allows more");
        } else if (signer.expires() < now / 1000
                || premises.uplink().keyring().directories().shutsOut(signer)) {
            return new Standing(State.REJECTED, "the credentials of " + signer.who() + " are no longer good");
        }
        String missing = premises.consent().missingFor(order);
        // Another organisation must not learn facts by trying selectors.
        if (!selected && (missing.isEmpty() || !order.isAbroad())) {
            Standing exclusion = order.selector().isEmpty() ? null : exclusion();
            if (exclusion != null) {
                return exclusion;
            }
            selected = true;
        }
        return missing.isEmpty() ? null : new Standing(State.AWAITING_APPROVAL, "it needs " + missing);
    }

    /** Null if the selector matches. */
    private @Nullable Standing exclusion() {
        Facts known = premises.platform().facts();
        Map<String, String> facts = new HashMap<>(known.now());
        facts.putAll(Map.of(
                Filter.NAME,
                order.agent(),
                Filter.INSTANCE,
                premises.uplink().self().name(),
                Filter.ONLINE,
                "true"));
        Filter filter = Filter.parse(order.selector());
        if (!filter.holds(facts, known::isUntold, true)) {
            return new Standing(State.SKIPPED, "");
        }
        return filter.holds(facts, known::isUntold, false)
                ? null
                : new Standing(State.QUEUED, "it does not know its plugins yet");
    }
}
