package dev.tutti.mqtt;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.paho.mqttv5.common.packet.MqttPingReq;
import org.eclipse.paho.mqttv5.common.packet.MqttWireMessage;
import org.jspecify.annotations.Nullable;

/** What waits to be sent, and what has been sent and waits for the broker's answer. */
final class Outbox {
    private static final int LAST_ID = 0xffff;

    /** A packet that the broker must answer. {@code what} completes "the broker refused to ...". */
    record Request(MqttWireMessage packet, String what, CompletableFuture<Void> result) {}

    private final Map<Object, Request> waiting = new LinkedHashMap<>();
    private final Map<Integer, Request> inFlight = new HashMap<>();
    private final List<MqttWireMessage> acknowledgements = new ArrayList<>();
    private @Nullable IOException end;
    private int id;

    /** Queues a packet last. One that still waits under an equal key is dropped, and shares the newcomer's result. */
    synchronized CompletableFuture<Void> add(Object key, MqttWireMessage packet, String what) {
        if (end != null) {
            return CompletableFuture.failedFuture(end);
        }
        Request older = waiting.remove(key);
        var request = new Request(packet, what, older == null ? new CompletableFuture<>() : older.result());
        waiting.put(key, request);
        notifyAll();
        return request.result();
    }

    /** Acknowledgements pass the queue, or two full windows would wait for each other. */
    synchronized void acknowledge(MqttWireMessage packet) {
        acknowledgements.add(packet);
        notifyAll();
    }

    /** Blocks until there is something to send, which is a ping after a keep-alive period with nothing else. */
    synchronized List<MqttWireMessage> take(Terms terms) throws IOException, InterruptedException {
        long pingAt = System.nanoTime() + terms.keepAlive().toNanos();
        while (end == null) {
            List<MqttWireMessage> packets = new ArrayList<>(acknowledgements);
            acknowledgements.clear();
            // One request at a time, so that on a slow link the others can still give way to newer ones.
            if (!waiting.isEmpty() && inFlight.size() < terms.window()) {
                packets.add(launch(waiting.keySet().iterator().next()));
            }
            long idle = pingAt - System.nanoTime();
            if (!packets.isEmpty() || idle <= 0) {
                return packets.isEmpty() ? List.of(new MqttPingReq()) : packets;
            }
            TimeUnit.NANOSECONDS.timedWait(this, idle);
        }
        throw end;
    }

    private MqttWireMessage launch(Object key) {
        Request request = requireNonNull(waiting.remove(key));
        do {
            id = id % LAST_ID + 1;
        } while (inFlight.putIfAbsent(id, request) != null);
        request.packet().setMessageId(id);
        return request.packet();
    }

    /** Settles the request with this id. A refusal is thrown, and leaves the request to fail with the connection. */
    void answer(int packetId, int[] reasonCodes) throws IOException {
        Request request;
        synchronized (this) {
            request = inFlight.get(packetId);
            if (request == null) {
                throw new IOException("the broker answered a packet that was not sent");
            }
            for (int code : reasonCodes) {
                if (Reasons.isRefusal(code)) {
                    throw new IOException("the broker refused to " + request.what() + ": " + Reasons.of(code));
                }
            }
            inFlight.remove(packetId);
            notifyAll();
        }
        request.result().complete(null);
    }

    /** Fails every request, present and future. Returns the first cause that it was given. */
    IOException end(IOException cause) {
        List<Request> unanswered = new ArrayList<>();
        synchronized (this) {
            if (end != null) {
                return end;
            }
            end = cause;
            unanswered.addAll(inFlight.values());
            unanswered.addAll(waiting.values());
            inFlight.clear();
            waiting.clear();
            notifyAll();
        }
        unanswered.forEach(request -> request.result().completeExceptionally(cause));
        return cause;
    }
}
