package dev.tutti.agent;

import dev.tutti.settings.LiveSettings;

/** The service that says that the agent's folder has credentials, so that the agent can start. */
public record Enrolled(LiveSettings settings) {}
