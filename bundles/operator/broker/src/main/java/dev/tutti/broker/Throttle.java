package dev.tutti.broker;

import io.netty.channel.Channel;

/** Keeps a connection from filling the memory by sending faster than the broker works, or by never reading. */
final class Throttle {
    private static final long MOST_UNHANDLED_BYTES = 1 << 20;
    private static final int PACKET_OVERHEAD = 512;
    private static final long MOST_UNREAD_ANSWERS = 1 << 20;

    private final Channel channel;
    private long unhandled;
    private long unread;

    Throttle(Channel channel) {
        this.channel = channel;
    }

    synchronized void arrived(int bytes) {
        unhandled += (long) bytes + PACKET_OVERHEAD;
        if (unhandled > MOST_UNHANDLED_BYTES) {
            channel.config().setAutoRead(false);
        }
    }

    synchronized void handled(int bytes) {
        unhandled -= (long) bytes + PACKET_OVERHEAD;
        if (unhandled <= MOST_UNHANDLED_BYTES && !channel.config().isAutoRead()) {
            channel.config().setAutoRead(true);
        }
    }

    /** Counts packets for the client, and returns whether too many have piled up since its socket last had room. */
    synchronized boolean isCloggedBy(int answers) {
        unread = channel.isWritable() ? 0 : unread + answers;
        return unread > MOST_UNREAD_ANSWERS;
    }
}
