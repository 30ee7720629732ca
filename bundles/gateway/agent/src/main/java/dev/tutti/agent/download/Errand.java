package dev.tutti.agent.download;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.download.Setback.Kind;
import dev.tutti.agent.platform.Courier.News;
import dev.tutti.agent.platform.Shelf;
import dev.tutti.protocol.transport.Backoff;
import dev.tutti.storage.Digests;
import dev.tutti.tosca.model.Artifact;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fetches some artifacts one after another, on a thread of its own, and never gives up. */
final class Errand {
    private static final Duration FIRST_DELAY = Duration.ofSeconds(1);
    private static final Duration NEWS_EVERY = Duration.ofSeconds(2);

    private final List<Artifact> artifacts;
    private final Shelf shelf;
    private final Consumer<String> log;
    private final Consumer<News> listener;
    private final Backoff briefly = new Backoff(FIRST_DELAY, Duration.ofMinutes(1), new Random());

    /** For when each try costs a whole download. */
    private final Backoff sparingly = new Backoff(FIRST_DELAY, Duration.ofHours(6), new Random());

    private final Thread thread = new Thread(this::run, "tutti-download");
    private volatile @Nullable Dialler dialler;
    private @Nullable Errand predecessor;
    private String lastSetback = "";
    private String wrongContent = "";
    private boolean startedOver;
    private long furthest;
    private long newsAt = System.nanoTime();

    Errand(List<Artifact> artifacts, Shelf shelf, Consumer<String> log, Consumer<News> listener) {
        this.artifacts = artifacts;
        this.shelf = shelf;
        this.log = log;
        this.listener = listener;
    }

    /** One that was abandoned may still be writing to the same draft. */
    void startAfter(@Nullable Errand earlier) {
        predecessor = earlier;
        thread.setDaemon(true);
        thread.start();
    }

    void abandon() {
        thread.interrupt();
        Dialler current = dialler;
        if (current != null) {
            current.hangUp();
        }
    }

    private void run() {
        try {
            for (; predecessor != null; predecessor = predecessor.predecessor) {
                predecessor.thread.join();
            }
            for (Artifact artifact : artifacts) {
                insistOn(artifact);
            }
            listener.accept(new News("", "", true));
        } catch (InterruptedException abandoned) {
            thread.interrupt();
        } finally {
            // It holds the whole trust store.
            dialler = null;
        }
    }

    private void insistOn(Artifact artifact) throws InterruptedException {
        URI url = URI.create(requireNonNull(artifact.url()));
        String title = shelf.fileOf(artifact).getFileName() + " from " + url.getHost();
        wrongContent = "";
        startedOver = false;
        furthest = 0;
        while (true) {
            try {
                fetch(artifact, url, title);
                return;
            } catch (Setback setback) {
                if (thread.isInterrupted()) {
                    throw new InterruptedException();
                }
                tell(title, setback);
                Thread.sleep((setback.kind == Kind.WRONG_CONTENT ? sparingly : briefly)
                        .next()
                        .toMillis());
            }
        }
    }

    private void fetch(Artifact artifact, URI url, String title) throws Setback {
        Path draft = shelf.draftOf(artifact);
        try {
            if (shelf.borrow(artifact)) {
                return;
            }
            boolean resumed = draft.toFile().length() > 0;
            new Attempt(dialler(), url, draft, (bytes, total) -> reached(title, bytes, total)).run();
            String found = Digests.of(draft);
            if (!found.equals(artifact.checksum())) {
                Files.delete(draft);
                // A power cut may have torn the first part, so the server has the benefit of the doubt, once.
                boolean doubtful = resumed && !startedOver;
                startedOver = true;
                throw doubtful
                        ? new Setback(Kind.NETWORK, "its parts do not match the checksum, so it starts over")
                        : new Setback(
                                Kind.WRONG_CONTENT,
                                "its SHA-256 is " + found + ", but the model says " + artifact.checksum());
            }
            shelf.shelve(draft, artifact);
        } catch (IOException | RuntimeException e) {
            throw new Setback(Kind.FAULT, "it cannot be written to disk: " + e.getMessage());
        }
    }

    private Dialler dialler() throws Setback {
        try {
            Dialler current = dialler;
            if (current == null) {
                current = new Dialler();
                dialler = current;
            }
            return current;
        } catch (GeneralSecurityException e) {
            throw new Setback(Kind.FAULT, "this gateway's trust store cannot be read: " + e.getMessage());
        }
    }

    private void reached(String title, long bytes, long total) {
        if (bytes > furthest) {
            furthest = bytes;
            briefly.reset();
        }
        if (System.nanoTime() - newsAt >= 0) {
            newsAt = System.nanoTime() + NEWS_EVERY.toNanos();
            String share =
                    total > 0 ? 100 * bytes / total + "% of " + Attempt.megabytes(total) : Attempt.megabytes(bytes);
            listener.accept(new News(title + ", " + share, wrongContent, false));
        }
    }

    private void tell(String title, Setback setback) {
        String words = "cannot fetch " + title + ", and keeps trying: " + setback.getMessage();
        if (!words.equals(lastSetback)) {
            lastSetback = words;
            log.accept(words);
        }
        if (setback.kind == Kind.WRONG_CONTENT) {
            wrongContent = words;
        }
        listener.accept(new News(
                title + ": " + setback.getMessage(), setback.kind == Kind.FAULT ? words : wrongContent, false));
    }
}
