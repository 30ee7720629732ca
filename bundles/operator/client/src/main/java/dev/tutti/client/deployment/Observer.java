package dev.tutti.client.deployment;

/** Is shown how a deployment goes while it is followed. */
public interface Observer {
    void progress(DeploymentStatus status);

    /** The broker is out of reach, so nothing is heard until it is back. */
    default void cutOff(String reason) {}
}
