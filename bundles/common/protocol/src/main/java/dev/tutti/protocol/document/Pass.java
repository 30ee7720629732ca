package dev.tutti.protocol.document;

/**
 * One person's approval of the requests that another, whom the topic's key names, makes of an address.
 *
 * @param sequence orders one person's passes
 * @param expires in seconds since the epoch
 */
public record Pass(long sequence, long expires) {}
