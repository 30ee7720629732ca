package dev.tutti.protocol.document;

/**
 * One person's approval of the requests that another, whom the topic's key names, makes of an address.
 *
 * @param sequence orders the passes for one person
 * @param expires in seconds since the epoch; 0 withdraws all earlier ones, whoever gave them
 */
public record Pass(long sequence, long expires) {}
