package dev.tutti.protocol.document;

/**
 * Its sender is still there; the letter's stamp says how new that is.
 *
 * @param echo whether an instance has sent it to itself, to learn that it would hear those of others
 */
public record Heartbeat(boolean echo) {}
