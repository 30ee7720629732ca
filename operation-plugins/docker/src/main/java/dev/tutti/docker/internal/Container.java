package dev.tutti.docker.internal;

import java.time.Duration;

/**
 * A container as the engine describes it.
 *
 * @param health empty if it has no health check
 * @param interval between its health checks
 * @param fingerprint of the settings that it was made with
 */
record Container(
        String id,
        String name,
        String status,
        int exitCode,
        int restarts,
        String health,
        Duration interval,
        String fingerprint,
        boolean restartsAlways) {
    static final String FINGERPRINT = "dev.tutti.fingerprint";
    static final String FORMAT = "--format={{.ID}}|{{.Name}}|{{.State.Status}}|{{.State.ExitCode}}|{{.RestartCount}}"
            + "|{{with .State.Health}}{{.Status}}{{end}}"
            + "|{{with .Config.Healthcheck}}{{json .Interval}}{{end}}|{{index .Config.Labels \"" + FINGERPRINT
            + "\"}}|{{.HostConfig.RestartPolicy.Name}}";

    static Container parse(String line) {
        String[] fields = line.split("\\|", -1);
        return new Container(
                fields[0],
                fields[1].replaceFirst("^/", ""),
                fields[2],
                Integer.parseInt(fields[3]),
                Integer.parseInt(fields[4]),
                fields[5],
                fields[6].matches("[1-9]\\d*") ? Duration.ofNanos(Long.parseLong(fields[6])) : Duration.ofSeconds(30),
                fields[7],
                fields[8].matches("always|unless-stopped"));
    }

    boolean isRunning() {
        return status.equals("running");
    }

    boolean hasExited() {
        return status.equals("exited") || status.equals("stopped");
    }
}
