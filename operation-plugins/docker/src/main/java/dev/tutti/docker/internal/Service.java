package dev.tutti.docker.internal;

import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;

/** A node whose containers keep running. Each operation can run twice. */
interface Service {
    Containers containers();

    /** Gets the images, which is all that needs the network. */
    void create() throws OperationFailedException, IOException, InterruptedException;

    /** Keeps the containers that are as the model asks, and replaces the others. */
    void start() throws OperationFailedException, IOException, InterruptedException;

    void stop() throws OperationFailedException, IOException, InterruptedException;

    /** Leaves the volumes. */
    void delete() throws OperationFailedException, IOException, InterruptedException;
}
