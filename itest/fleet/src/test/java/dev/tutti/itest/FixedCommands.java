package dev.tutti.itest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The commands whose input is small by nature, or has a low cap. Each is timed once. */
record FixedCommands(Stopwatch watch, Path folder) {
    void time() throws IOException {
        watch.same("--help");
        watch.same("schema");
        watch.same("dev ps");
        founding();
        governing();
        onTheGateway();
        trying();
    }

    /** On a fleet of their own. */
    private void trying() throws IOException {
        Path home = folder.resolve("newcomer");
        watch.time(home, Figures.Job.SAME, "demo");
        watch.time(home, Figures.Job.SAME, "dev up", "--agents", "p");
        try {
            Path runtime = TestBundle.copyRuntimeTo(folder.resolve("runtime"));
            Files.writeString(runtime.resolve("NOTES"), "A file that makes it another runtime.");
            watch.time(home, Figures.Job.SAME, "agent upgrade", runtime, "--to", "p");
            watch.time(home, Figures.Job.SAME, "dev add", "p");
        } finally {
            watch.time(home, Figures.Job.SAME, "dev down");
        }
    }

    private void founding() {
        Path home = folder.resolve("founder");
        Path card = folder.resolve("acme.json");
        Path broker = folder.resolve("broker");
        watch.time(home, Figures.Job.SAME, "org init", "acme");
        watch.time(home, Figures.Job.SAME, "org export", "--out", card);
        watch.same("broker init", broker, "--url", "mqtts://localhost:8883");
        watch.same("broker admit", broker, card);
        watch.time(home, Figures.Job.SAME, "org join", broker.resolve("fleet.json"));
        watch.same("broker config", broker);
        watch.same("broker expel", broker, "acme");
        watch.same("broker pair", broker, folder.resolve("second"), "--url", "mqtts://127.0.0.2:8883");
    }

    private void governing() throws IOException {
        Path policies =
                Files.writeString(folder.resolve("policies.yaml"), "rules: {free: {when: 'true', allow: true}}\n");
        watch.same("policy check", policies);
        watch.same("policy set", policies);
        watch.same("policy show");
        watch.same("policy clear");
        watch.same("org lend", "--deployment", "app", "--out", folder.resolve("loan.json"));
        watch.same("agent bootstrap", "kiosk", "--out", folder.resolve("seed"));
        watch.same("agent image", folder.resolve("overlay.tar.gz"), "--overlay", "--agent", "till");
        watch.same("agent label", "b", "site=berlin");
        watch.same(
                "agent configure",
                "b",
                "--settings",
                Files.writeString(folder.resolve("agent.yaml"), "labels: {floor: top}\n"));
    }

    private void onTheGateway() {
        watch.same("tutti-agent shell", watch.gateway, "-c", "echo");
        watch.same("tutti:connection");

        watch.same("tutti:journal");
    }
}
