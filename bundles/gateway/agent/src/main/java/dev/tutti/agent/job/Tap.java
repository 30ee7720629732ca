package dev.tutti.agent.job;

import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.secret.Mask;
import dev.tutti.identity.Address;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.JobCall;
import dev.tutti.protocol.document.JobOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Sends a running job's output to one organisation's operators, for as long as any of them keeps calling. */
final class Tap {
    private static final long LOOK_EVERY = 200;

    private final Post post;
    private final Topic topic;
    private final List<Spool> spools;
    private final List<Integer> places = new ArrayList<>(List.of(0, 0));
    private CompletableFuture<Void> receipt = CompletableFuture.completedFuture(null);
    private long until;
    private long lookAt;
    private boolean owesAnswer;

    Tap(Post post, Address reader, String job, JobFolder folder, Mask mask) {
        this.post = post;
        topic = post.topic(reader, job + JobOutput.KEY);
        spools = List.of(new Spool(folder.stream(0), mask), new Spool(folder.stream(1), mask));
    }

    /** Even an empty answer shows a caller whether they have missed anything. */
    void hear(JobCall call, long now) {
        until = now + JobCall.LASTS;
        lookAt = now;
        owesAnswer = true;
        for (int stream = 0; stream < call.from().size(); stream++) {
            places.set(stream, Math.min(places.get(stream), call.from().get(stream)));
        }
    }

    /** Returns when it next has something to do. */
    long turn(long now) throws IOException {
        if (now >= until || !receipt.isDone()) {
            return Platform.NEVER;
        } else if (now < lookAt) {
            return lookAt;
        }
        List<JobOutput.Piece> pieces = new ArrayList<>();
        boolean caughtUp = true;
        for (int stream = 0; stream < spools.size(); stream++) {
            int from = places.get(stream);
            byte[] bytes = spools.get(stream).pieceFrom(from);
            pieces.add(new JobOutput.Piece(from, Base64.getEncoder().encodeToString(bytes)));
            places.set(stream, from + bytes.length);
            owesAnswer |= bytes.length > 0;
            caughtUp &= bytes.length < Spool.PIECE;
        }
        if (owesAnswer) {
            receipt = post.send(post.letter(topic, new JobOutput(pieces, caughtUp)), false);
        }
        owesAnswer = !caughtUp;
        lookAt = caughtUp ? now + LOOK_EVERY : now;
        return lookAt;
    }
}
