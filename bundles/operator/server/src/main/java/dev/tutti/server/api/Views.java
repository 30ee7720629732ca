package dev.tutti.server.api;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.server.live.Lookout;
import dev.tutti.server.live.Picture;
import dev.tutti.server.web.Refusal;
import dev.tutti.server.web.Request;
import dev.tutti.server.web.Response;
import dev.tutti.server.web.Web;
import dev.tutti.storage.Digests;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Serves what is read off the picture, with an ETag, and lets a client wait until it has changed. */
public final class Views {
    private static final int LONGEST_WAIT = 60;

    /** Half of the connections, so that those who wait shut nobody out. */
    private static final int MOST_WAITING = 128;

    private static final int RESTS_PER_LOOK = 10;

    /** Gives maps, lists and plain values. */
    public interface View {
        Object of(Picture picture, Request request) throws IOException, InterruptedException;
    }

    private final Web web;
    private final Lookout lookout;
    private final Semaphore waiting = new Semaphore(MOST_WAITING);

    Views(Web web, Lookout lookout) {
        this.web = web;
        this.lookout = lookout;
    }

    public void add(String path, View view) {
        web.route("GET", path, request -> {
            int seconds = request.number("wait", 0, LONGEST_WAIT);
            if (seconds == 0) {
                return firstChange(view, request, 0);
            } else if (!waiting.tryAcquire()) {
                throw new Refusal(429, MOST_WAITING + " requests are waiting already; try again, or leave out wait");
            }
            try {
                return firstChange(view, request, seconds);
            } finally {
                waiting.release();
            }
        });
    }

    /** For what has to be asked of the fleet, and so is never asked again while a client waits. */
    public void addErrand(String method, String path, View view) {
        web.route(method, path, request -> Response.json(view.of(lookout.picture(), request)));
    }

    private Response firstChange(View view, Request request, int seconds) throws IOException, InterruptedException {
        long until = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
        Picture picture = lookout.picture();
        while (true) {
            long began = System.nanoTime();
            Response response = Response.json(view.of(picture, request));
            String tag = '"' + Digests.of(response.body()).substring(0, 24) + '"';
            long now = System.nanoTime();
            // A proxy that compresses puts W/ in front.
            if (!request.header("If-None-Match").contains(tag)) {
                return response.withHeader("ETag", tag);
            } else if (until - now <= 0) {
                return response.withHeader("ETag", tag).withStatus(304);
            }
            TimeUnit.NANOSECONDS.sleep(Math.min(until - now, RESTS_PER_LOOK * (now - began)));
            picture = lookout.await(picture.version(), Duration.ofNanos(until - System.nanoTime()));
        }
    }

    /** The deployment that the path's {@code id} names. */
    static DeploymentStatus statusIn(Picture picture, Request request) throws Refusal {
        String id = request.part("id");
        DeploymentStatus status = picture.deployments().get(id);
        if (status != null) {
            return status;
        } else if (picture.unreadable().containsKey(id)) {
            throw new Refusal(409, picture.unreadable().get(id));
        } else if (!picture.isLive()) {
            throw new Refusal(503, picture.trouble());
        }
        throw new Refusal(404, "there is no deployment '" + id + "'");
    }
}
