package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Operator;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Gateways;
import dev.tutti.client.job.Board;
import dev.tutti.client.job.Submission;
import dev.tutti.client.model.Source;
import dev.tutti.client.session.Logbook;
import dev.tutti.identity.Instance;
import dev.tutti.tosca.Inputs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The commands that meet what piles up in a fleet. The client library adds to each pile, which is never cleared. */
final class StateShapes {
    private static final int STORES = 50;

    private final Stopwatch watch;
    private final Map<String, Integer> piles = new HashMap<>();

    StateShapes(Stopwatch watch) {
        this.watch = watch;
    }

    /** The numbers that a pile lacks of that size. */
    private int[] missing(String pile, int size) {
        int had = piles.getOrDefault(pile, 0);
        piles.put(pile, size);
        return IntStream.range(had, size).toArray();
    }

    /** Of ten events each. */
    void trail(int segments, Path folder) throws Exception {
        try (Operator operator = watch.dial()) {
            Logbook logbook = operator.session().logbook();
            logbook.catchUp();
            operator.session().sync();
            for (int segment : missing("trail", segments)) {
                logbook.write(Collections.nCopies(10, logbook.event("allow", "deployer" + segment)));
            }
            logbook.send();
        }
        Path export = folder.resolve("trail.jsonl");
        watch.grows("audit, with all to read and export", "--export", export);
        watch.grows("audit, of one deployment, with nothing new", "app");
        assertThat(watch.grows("audit, of an export", "--verify", export).out()).contains("deployer" + (segments - 1));
        watch.same("allow", "deployer@other", "--on", "a");
    }

    void history(int revisions, Path folder) throws Exception {
        Path model = ModelShapes.writePlant(2, "#!/bin/sh\n", folder);
        watch.run(watch.fleet.home(), "deploy", model, "--name", "old", "--agent", "a");
        try (Operator operator = watch.dial()) {
            Deployment deployment = operator.deployment("old");
            for (int left = missing("history", revisions).length; left > 0; left--) {
                deployment.retry(false);
            }
            deployment.follow(null, Audience.USUAL, any -> {});
        }
        assertThat(watch.grows("history", "old").out().lines()).hasSizeGreaterThan(Math.min(revisions, 99));
        watch.same("deploy", model, "--name", "old", "--input", "label=" + revisions);
        watch.same("status", "old");
    }

    void jobs(int size, Path folder) throws Exception {
        try (Operator operator = watch.dial()) {
            var board = new Board(operator, watch.fleet.home().resolve("organisations/dev/jobs"));
            Duration hour = Duration.ofHours(1);
            for (int job : missing("jobs", size)) {
                new Submission(
                                job % 2 == 0 ? "a" : "b",
                                "",
                                List.of("true"),
                                Map.of(),
                                Map.of(),
                                List.of(),
                                List.of(),
                                hour,
                                hour)
                        .to(board, false, () -> false);
            }
        }
        assertThat(watch.same("run", "a", "--", "echo", "here").out()).contains("here");
        String job = watch.same("job submit", "c@other", "--", "true").out().strip();
        assertThat(watch.grows("job list", "--json").json().items()).hasSizeGreaterThan(size);
        watch.same("job approve", job + "@dev", "--as", "other", "--yes");
        watch.same("job status", job);
        watch.same("job output", job, "--into", folder);
        watch.same("job reject", job + "@dev", "--as", "other");
        watch.same("job cancel", job);
        watch.same("job clean", job);
    }

    void deployments(int size, Path folder) throws Exception {
        Path model = ModelShapes.writePlant(1, "#!/bin/sh\n", folder);
        try (Operator operator = watch.dial();
                Source source = Source.read(model, List.of(), new Inputs(Map.of(), null, Map.of(), true))) {
            for (int each : missing("deployments", size)) {
                operator.deployment("many" + each).deploy(inputs -> source, "a", any -> true);
            }
            operator.deployment("many" + (size - 1)).follow(null, Audience.USUAL, any -> {});
        }
        String id = "among" + size;
        watch.same("deploy, of one", model, "--name", id, "--agent", "a");
        watch.same("status, of one", id);

        watch.same("undeploy, of one", id, "--yes");
        assertThat(watch.grows("status, of all", "--json").json().items()).hasSizeGreaterThan(size);

        watch.same("shell", "a", "-c", "connection");
        watch.grows("tutti:status");
        watch.grows("tutti:deployments");
        watch.same("tutti-agent doctor", watch.gateway);

        Path passphrase = Files.writeString(folder.resolve("passphrase"), "for the benchmark");
        Path backup = folder.resolve("backup");
        watch.grows("org backup", backup, "--passphrase-file", passphrase);
        watch.time(
                folder.resolve("restored"), Figures.Job.GROWS, "org restore", backup, "--passphrase-file", passphrase);
        watch.same("dev stop", "a");
        watch.grows("dev start", "a");
    }

    /** As many are accepted as are declined. */
    void applicants(int size, Path folder) throws Exception {
        for (String answer : List.of("decline", "accept")) {
            Path seed = folder.resolve(answer);
            watch.run(watch.fleet.home(), "agent bootstrap", answer + size, "--uses", size, "--out", seed);
            try (var holder = new ImageHolder(seed)) {
                for (int each = 0; each < size; each++) {
                    holder.apply("");
                }
            }
            assertThat(watch.grows("agent " + answer, "--all", "--json").json().items())
                    .hasSize(size);
        }
    }

    /** Gateways of fifty agents, of which a tenth have been revoked. */
    void members(int size, Path folder) throws Exception {
        try (Operator operator = watch.dial();
                Administration administration = operator.administration().sync()) {
            for (int each : missing("members", size)) {
                String name = "store%d/%d".formatted(each % STORES, each);
                administration.authority().enrol(Instance.parse(name + "@dev"), Map.of(), Authority.USUAL_LIFE);
                if (each % 10 == 0) {
                    new Gateways(administration).revoke(name);
                }
            }
            administration.publish();
        }
        String one = "till/" + size;
        assertThat(watch.grows("org list", "--json").json().items()).hasSizeGreaterThan(size * 9 / 10);
        watch.same("agent enroll", one, "--out", folder.resolve("first"));
        watch.same("agent replace", one, "--out", folder.resolve("second"));
        watch.same("agent retire", one);
        watch.same("agent revoke", one);
        watch.same("org add", "viewer" + size, "--out", folder.resolve("viewer"));
        watch.same("org remove", "viewer" + size);
        watch.same("org renew");
        watch.grows("org publish");
        watch.grows("agents");
    }
}
