package dev.tutti.itest;

import org.junit.jupiter.api.Tag;

@Tag("slow")
class PodmanTest extends ContainerPromises {
    PodmanTest() {
        super("podman");
    }
}
