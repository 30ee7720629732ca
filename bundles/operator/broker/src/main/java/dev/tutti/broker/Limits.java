package dev.tutti.broker;

/**
 * What one organisation may use of the embedded broker.
 *
 * @param storage bytes of retained messages
 * @param backlog bytes of memory for the messages that wait for all organisations' clients together
 */
public record Limits(long storage, int connections, long backlog) {
    public static final Limits USUAL = of(8L << 30, 20_000);

    private static final int SUBSCRIPTIONS_EACH = 32;

    public static Limits of(long storage, int connections) {
        return new Limits(storage, connections, Runtime.getRuntime().maxMemory() / 4);
    }

    long subscriptions() {
        return (long) SUBSCRIPTIONS_EACH * connections;
    }
}
