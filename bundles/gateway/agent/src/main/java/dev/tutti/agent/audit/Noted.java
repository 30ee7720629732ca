package dev.tutti.agent.audit;

import dev.tutti.protocol.document.Event;

/**
 * An event in a journal.
 *
 * @param serial orders it among those of all the agent's journals, and tells after a crash whether it has been signed
 */
public record Noted(long serial, Event event) {}
