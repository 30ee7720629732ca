package dev.tutti.api.operation;

/** What a model can get at through an executor. It decides what another organisation has to be granted to use it. */
public enum Reach {
    /**
     * No more than {@link OperationContext#user} can: the model's code runs only through {@code Processes}, and the
     * executor itself opens nothing in the work folder, in {@code TUTTI_DATA}, or at a path that the model gives.
     */
    USER,

    /** The container engine, whose client runs as the agent. It needs the grant {@code containers}. */
    CONTAINERS,

    /** The devices behind the gateway that are named after the model's organisation. It needs the grant {@code devices}. */
    DEVICES,

    /** All that the agent can. It needs the grant {@code bundles}. */
    AGENT
}
