package dev.tutti.itest;

class PodmanTest extends ContainerPromises {
    PodmanTest() {
        super("podman");
    }
}
