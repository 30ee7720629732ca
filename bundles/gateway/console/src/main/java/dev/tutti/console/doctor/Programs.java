package dev.tutti.console.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The programs that the agent runs, as its variables lead to them. */
record Programs(Map<String, String> variables) {
    private static final String TOOLS = "tools";
    private static final String ANSIBLE = "ansible";
    private static final Pattern ANSIBLE_VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})[\\w.]*");
    private static final int LONGEST_ANSWER = 4096;
    private static final int LONGEST_QUOTE = 300;

    Finding tools() {
        String vital = missing("sh", "setsid", "cp");
        String forTenants = missing("unshare", "setpriv", "mount", "env", "chown", "getent");
        String mend = "install util-linux, mount, coreutils and libc-bin, or put them on the agent's PATH";
        if (!vital.isEmpty()) {
            return Finding.failed(TOOLS, "operations cannot run without " + vital, mend);
        } else if (!forTenants.isEmpty()) {
            return Finding.warning(TOOLS, "operations cannot run as another user without " + forTenants, mend);
        }
        return Finding.ok(
                TOOLS,
                "all that the agent needs is on the PATH"
                        + (find("python3").isPresent() ? "" : "; Python scripts would need python3"));
    }

    private String missing(String... programs) {
        return String.join(
                ", ", Stream.of(programs).filter(each -> find(each).isEmpty()).toList());
    }

    /** A gateway needs no engine, and never two. */
    List<Finding> engines() throws InterruptedException {
        List<Finding> findings = new ArrayList<>();
        if (find("docker").isPresent()) {
            findings.add(engine(
                    "docker",
                    "start it with `systemctl enable --now docker`, or correct DOCKER_HOST",
                    "version",
                    "--format",
                    "{{.Server.Version}}"));
        }
        if (find("podman").isPresent()) {
            findings.add(engine(
                    "podman",
                    "see what `podman info` says as the agent's user; without root, that user needs ranges in /etc/subuid and /etc/subgid",
                    "info",
                    "--format",
                    "{{.Version.Version}}"));
        }
        if (findings.isEmpty()) {
            return List.of(Finding.skipped(
                    "containers", "there is no engine; models with containers need docker.io or podman installed"));
        }
        return findings.stream().allMatch(Finding::isFailure)
                ? findings
                : findings.stream().map(Finding::softened).toList();
    }

    private Finding engine(String name, String mend, String... question) throws InterruptedException {
        try {
            return Finding.ok(
                    name, "version " + ask(name, question).lines().reduce("", (earlier, last) -> last) + " answers");
        } catch (IOException e) {
            String why = String.valueOf(e.getMessage());
            boolean shutOut =
                    name.equals("docker") && why.toLowerCase(Locale.ROOT).contains("permission denied");
            return Finding.failed(
                    name,
                    "the engine does not answer: " + why,
                    shutOut ? "add the agent's user to the group docker, and restart the agent" : mend);
        }
    }

    Finding ansible() throws InterruptedException {
        String mend = "install ansible-core 2.14 or newer";
        if (find("ansible-playbook").isEmpty()) {
            return Finding.skipped(ANSIBLE, "it is not installed; models with playbooks need ansible-core");
        }
        try {
            Matcher version = ANSIBLE_VERSION.matcher(ask("ansible-playbook", "--version")
                    .lines()
                    .filter(line -> line.startsWith("ansible-playbook"))
                    .findFirst()
                    .orElse(""));
            if (!version.find()) {
                return Finding.failed(ANSIBLE, "ansible-playbook does not tell its version", mend);
            }
            int major = Integer.parseInt(version.group(1));
            return major > 2 || (major == 2 && Integer.parseInt(version.group(2)) >= 14)
                    ? Finding.ok(ANSIBLE, "version " + version.group() + " starts")
                    : Finding.failed(ANSIBLE, "version " + version.group() + " is too old", mend);
        } catch (IOException e) {
            return Finding.failed(ANSIBLE, "ansible-playbook does not start: " + e.getMessage(), mend);
        }
    }

    private Optional<File> find(String program) {
        return Stream.of(variables.getOrDefault("PATH", "/bin:/usr/bin").split(":"))
                .map(folder -> new File(folder, program))
                .filter(file -> file.isFile() && file.canExecute())
                .findFirst();
    }

    /** What it prints, which is thrown if it fails. */
    private String ask(String program, String... arguments) throws IOException, InterruptedException {
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of(find(program).orElseThrow().getPath()), Stream.of(arguments))
                                .toList())
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        builder.environment().putAll(variables);
        Process process = builder.start();
        try {
            // Ansible takes this long to load on a small gateway.
            return Errand.start(() -> answerOf(process)).result(Errand.PATIENCE.multipliedBy(3));
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.toHandle().destroyForcibly();
        }
    }

    private static String answerOf(Process process) throws IOException, InterruptedException {
        String text = new String(process.getInputStream().readNBytes(LONGEST_ANSWER), UTF_8).strip();
        if (process.waitFor() != 0) {
            throw new IOException(
                    text.isEmpty()
                            ? "exit code " + process.exitValue()
                            : text.substring(Math.max(0, text.length() - LONGEST_QUOTE)));
        }
        return text;
    }
}
