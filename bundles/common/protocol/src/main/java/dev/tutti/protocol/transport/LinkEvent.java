package dev.tutti.protocol.transport;

/** What happens on a {@link Link}. */
public sealed interface LinkEvent {
    /** A new connection, with no subscriptions. */
    record Up(Connection connection) implements LinkEvent {}

    /** A connection was lost, or an attempt failed. */
    record Down(String reason) implements LinkEvent {}

    /** A message has arrived. */
    record Received(Message message) implements LinkEvent {}

    /** A message was over the limit, and has been passed over unread. */
    record Oversized(String topic) implements LinkEvent {}
}
