package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What holds on every engine. Starting a container takes seconds, so a test follows one through several promises. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ContainerPromises {
    static final String IDLE = """
            idle:
              type: tutti.nodes.Container
              properties: {image: "%s", command: [sleep, 1000], networks: [none], stop_timeout: 0}
            """;

    private static final String IMAGE = "tosca.artifacts.Deployment.Image.Container.Docker";
    private static final String CREDENTIAL = "{user: reader, token: '" + ContainerHost.PASSWORD + "'}";

    ContainerHost host;

    private final String engine;

    ContainerPromises(String engine) {
        this.engine = engine;
    }

    @BeforeAll
    void boot(@TempDir Path folder) throws IOException {
        host = new ContainerHost(engine, folder);
        host.tutti("dev", "up", "--agents=gateway").ok();
        Await.until(() -> host.engine("ps"));
        host.image("box:1", "VOLUME /declared", "CMD [\"/bin/sh\", \"-c\", \"eval \\\"$SCRIPT\\\"\"]");
    }

    @AfterAll
    void shutDown() {
        host.close();
    }

    @Test
    void theEngineServesADeploymentWhoseUserCannotReachIt() throws IOException {
        Path settings =
                Path.of(host.tutti("dev", "ps", "--json").json().items().get(0).text("dir"), "agent.yaml");
        host.write("lent/page.txt", "the page");
        Files.writeString(settings, "organisations: {dev: {user: nobody}}");
        try {
            deploy("lent", """
                    web:
                      type: tutti.nodes.Container
                      artifacts: {page: page.txt}
                      properties:
                        image: box:1
                        environment: {SCRIPT: "cat /page; echo; ls -ln /page; exec sleep 1000"}
                        volumes: ["./page.txt:/page"]
                        networks: [none]
                        stop_timeout: 0
                    """).ok();
            Await.until(() -> assertThat(logs("lent")).contains("the page", " 65534 "));
            host.tutti("undeploy", "lent", "--yes").ok();
        } finally {
            Files.writeString(settings, "organisations: {}");
        }
    }

    @Test
    void aContainerIsAsItsModelSaysAndKeepsItsVolumesThroughAnUpdate() throws IOException {
        String nodes = """
                web:
                  type: tutti.nodes.Container
                  artifacts: {page: "a,b:c.txt"}
                  properties:
                    image: box:1
                    command:
                      - sh
                      - -c
                      - |
                        for each in declared anonymous named data; do echo $VERSION >>/$each/seen; done
                        echo "$0|$ODD|$LINES|$DOCKER_HOST|$PATH" >/said
                        echo serving $VERSION
                        exec httpd -f -h /
                      - --help
                    environment:
                      VERSION: %s
                      ODD: ' -e a,b:"c" #$HOME é'
                      LINES: "one\\ntwo"
                      DOCKER_HOST: unix:///run/none.sock
                      PATH: /bin:/nowhere
                    ports: ["127.0.0.1:8001:80"]
                    volumes:
                      - /anonymous
                      - named:/named
                      - $TUTTI_DATA:/data
                      - {source: "./a,b:c.txt", target: /page, read_only: true}
                    devices: ["/dev/zero:/dev/sensor"]
                    networks: [front, back]
                    limits: {memory: 32 MB, cpus: 0.5, pids: 50}
                    restart: on-failure:3
                    health: {test: [CMD, sh, -c, "test -c '/dev/sensor'"], interval: 1s}
                    stop_timeout: 0
                """;
        host.write("shop/a,b:c.txt", "the page");
        deploy("shop", nodes.formatted(1) + """
                client:
                  type: tutti.nodes.Container
                  requirements: [dependency: web]
                  properties:
                    image: box:1
                    environment: {SCRIPT: "wget -qO- http://web/page && exec sleep 1000"}
                    networks: [back]
                    stop_timeout: 0
                """).ok();

        assertThat(host.get(8001, "/said"))
                .isEqualTo("--help| -e a,b:\"c\" #$HOME é|one\ntwo|unix:///run/none.sock|/bin:/nowhere");
        assertThat(inspect(
                        "shop-web",
                        "{{.State.Health.Status}} {{with .HostConfig}}{{.Memory}} {{.NanoCpus}} {{.PidsLimit}}"
                                + " {{.RestartPolicy.Name}}{{end}}"))
                .isEqualTo("healthy 33554432 500000000 50 on-failure");
        assertThat(inspect("shop-web", "{{json .HostConfig.LogConfig}}"))
                .containsAnyOf("\"max-size\":\"1m\"", "\"Size\":\"2MB\"");
        Await.until(() -> assertThat(logs("shop")).contains("serving 1"));

        deploy("shop", nodes.formatted(2)).ok();
        for (String volume : List.of("declared", "anonymous", "named", "data")) {
            assertThat(host.get(8001, "/" + volume + "/seen")).as(volume).isEqualTo("1\n2");
        }

        host.tutti("undeploy", "shop", "--yes").ok();
        assertThat(host.engine("ps", "--all") + host.engine("network", "ls")).doesNotContain("tutti-shop");
        assertThat(host.engine("volume", "ls", "--quiet").lines().filter(name -> name.startsWith("tutti-shop")))
                .hasSize(4);
    }

    @Test
    void aContainerIsAdoptedByTheNextAgentAndHealedWhenItGoes() throws IOException {
        deploy("kept", IDLE.formatted("box:1") + "POLICY").ok();
        String run = inspect("kept-idle", "{{.ID}} {{.State.StartedAt}}");

        // With another boot id, the agent runs start again.
        host.tutti("dev", "stop", "gateway").ok();
        host.run(
                "sh",
                "-ec",
                "cat /proc/sys/kernel/random/uuid >boot; mount --bind boot /proc/sys/kernel/random/boot_id");
        host.tutti("dev", "start", "gateway").ok();
        Await.until(() -> assertThat(logs("kept").split("] start", -1)).hasSize(3));
        host.tutti("wait", "kept").ok();
        assertThat(inspect("kept-idle", "{{.ID}} {{.State.StartedAt}}")).isEqualTo(run);

        host.engine("rm", "--force", host.running("tutti-kept-").get(0));
        Await.until(() -> assertThat(host.running("tutti-kept-")).hasSize(1));
        host.tutti("undeploy", "kept", "--yes").ok();
    }

    @Test
    void aStartFailsWithItsReasonAndLeavesNothingRunning() throws IOException {
        host.tutti("deploy", model("bad", "", """
                quits:
                  type: tutti.nodes.Container
                  properties: {image: "box:1", networks: [none], environment: {SCRIPT: "echo no such sensor; exit 3"}}
                sick:
                  type: tutti.nodes.Container
                  properties:
                    image: box:1
                    command: [sleep, 1000]
                    networks: [none]
                    health: {test: [CMD-SHELL, "[ -e /never ]"], interval: 1s, retries: 1}
                    stop_timeout: 0
                steers:
                  type: tutti.nodes.Container
                  properties: {image: "box:1", networks: [none], environment: {DOCKER_HOST: "two\\nlines"}}
                """), "--name=bad", "--agent=gateway")
                .exits(1);

        Await.until(() -> assertThat(logs("bad"))
                .contains("no such sensor", "is unhealthy", "DOCKER_HOST would steer")
                .containsPattern("tutti-bad-quits-\\w+ (exits as soon as|has exited with code 3)"));
        assertThat(host.running("tutti-bad-")).isEmpty();
        host.tutti("undeploy", "bad", "--yes").ok();
    }

    @Test
    @Tag("slow")
    void theOldContainerServesDuringAPullAndAfterOneThatFails() throws IOException {
        String node = """
                web:
                  type: tutti.nodes.Container
                  properties:
                    image: 127.0.0.1:5000/app:%s
                    credential: %s
                    command: [sh, -c, "echo $VERSION >/version; exec httpd -f -h / -p 127.0.0.1:8002"]
                    networks: [host]
                    stop_timeout: 0
                """;
        host.image("127.0.0.1:5000/app:1", "ENV VERSION=1");
        host.publish("app:2", "ENV VERSION=2");
        host.signalRegistry("STOP");
        Command update;
        try {
            deploy("pull", node.formatted(1, CREDENTIAL)).ok();
            Path next = model("pull", "", node.formatted(2, CREDENTIAL));
            update = host.beginTutti("deploy", next, "--name=pull", "--agent=gateway");
            Await.until(() -> assertThat(commandLines()).contains("pull --quiet"));
            assertThat(commandLines()).doesNotContain("w0rd");
            Await.until(() -> assertThat(host.get(8002, "/version")).isEqualTo("1"));
        } finally {
            host.signalRegistry("CONT");
        }
        update.result().ok();
        assertThat(host.get(8002, "/version")).isEqualTo("2");
        assertThat(logs("pull") + inspect("pull-web", "{{json .Config}}")).doesNotContain("w0rd");
        assertThat(host.run(
                        "find",
                        "home",
                        "tutti home",
                        "/run",
                        "-name",
                        "auth.json",
                        "-o",
                        "-name",
                        "config.json",
                        "(",
                        "-path",
                        "*/login/*",
                        "-o",
                        "-path",
                        "home/*",
                        ")"))
                .isEmpty();

        Path refused = model("pull", "", node.formatted(3, "{user: nobody, token: n0-g00d}"));
        assertThat(host.tutti("plan", refused, "--name=pull", "--agent=gateway")
                        .ok()
                        .out())
                .contains("app:3", "nobody")
                .doesNotContain("w0rd", "n0-g00d");
        assertThat(host.tutti("deploy", refused, "--name=pull", "--agent=gateway")
                        .exits(1)
                        .err())
                .contains("cannot pull 127.0.0.1:5000/app:3");
        Await.until(
                () -> assertThat(host.tutti("status", "pull", "--json").json().text("state"))
                        .isEqualTo("rolled-back"));
        assertThat(host.get(8002, "/version")).isEqualTo("2");
    }

    @Test
    void imagesComeFromARepositoryOrAnArchive() throws IOException {
        String command =
                "CMD [\"/bin/sh\", \"-c\", \"trap 'echo last words; exit' TERM; echo $GREETING; sleep 1000 & wait\"]";
        host.publish("team/greeter:1", command);
        host.image("carried:1", command, "ENV GREETING=carried-along");
        Path model = model(
                "tosca",
                "repositories: {site: {url: 'http://127.0.0.1:5000/team', credential: " + CREDENTIAL + "}}",
                """
                pulled:
                  type: tosca.nodes.Container.Application.Docker
                  artifacts:
                    image: {type: IMAGE, file: "greeter:1", repository: site}
                  interfaces: {Standard: {create: {implementation: image, inputs: {GREETING: good-morning}}}}
                carried:
                  type: tosca.nodes.Container.Application.Docker
                  artifacts:
                    image: {type: IMAGE, file: "carried:1"}
                    archive: {type: tutti.artifacts.ImageArchive, file: image.tar}
                """);
        host.engine("save", "--output=tosca/image.tar", "carried:1");
        host.engine("rmi", "carried:1");

        host.tutti("deploy", model, "--name=tosca", "--agent=gateway").ok();
        assertThat(host.running("tutti-tosca-")).hasSize(2);
        assertThat(inspect("tosca-pulled", "{{json .Config}}")).doesNotContain("w0rd");

        host.tutti("undeploy", "tosca", "--yes").ok();
        assertThat(host.engine("ps", "--all")).doesNotContain("tutti-tosca");
        assertThat(logs("tosca")).contains("good-morning", "carried-along", "last words");
    }

    @Test
    void anImageRunsAsAScriptWouldAndNeverBesideItsEarlierSelf() throws IOException {
        String node = """
                job:
                  type: tosca.nodes.Compute
                  artifacts: {note: note.txt}
                  interfaces:
                    Standard:
                      configure:
                        implementation: {primary: {type: IMAGE, file: "box:1"}, timeout: %d}
                        inputs: {SCRIPT: '%s'}
                        outputs: {SAID: [SELF, private_address]}
                OUTPUT""";
        host.write("job/note.txt", "a note");
        host.write("late/note.txt", "");
        // The first run holds a port, which the second can take only if the first has gone.
        deploy(
                        "job",
                        node.formatted(
                                60,
                                "trap exit TERM; httpd -p 127.0.0.1:8003 -h \"$TUTTI_DATA\" || exit 9;"
                                        + " test -e \"$TUTTI_DATA/ran\" || { echo yes >\"$TUTTI_DATA/ran\"; sleep 1000 & wait; };"
                                        + " echo SAID=$(cat note.txt) for $TUTTI_NODE >>\"$TUTTI_OUTPUTS\""),
                        "--no-wait")
                .ok();
        Await.until(() -> assertThat(host.get(8003, "/ran")).isEqualTo("yes"));
        host.run(
                "sh",
                "-c",
                "kill -9 "
                        + host.tutti("dev", "ps", "--json")
                                .json()
                                .where("name", "gateway@dev")
                                .text("pid"));
        Await.until(() -> host.tutti("dev", "start", "gateway").ok());
        host.tutti("wait", "job").ok();
        assertThat(host.tutti("outputs", "job", "--json").json().text("said")).isEqualTo("a note for job");

        String hangs = "trap exit TERM; sleep 1000 & wait";
        assertThat(deploy("late", node.formatted(2, hangs)).exits(1).err()).contains("timed out after 2 s");
        assertThat(host.running("tutti-late-")).isEmpty();

        deploy("late", node.formatted(600, hangs), "--no-wait").ok();
        Await.until(() -> assertThat(host.running("tutti-late-")).hasSize(1));
        host.tutti("undeploy", "late", "--yes").ok();
        assertThat(host.engine("ps", "--all")).doesNotContain("tutti-late", "tutti-job");
    }

    @Test
    void aComposeFileRunsAndKeepsItsVolumesThroughAnUpdate() throws IOException {
        host.publish("stack:1");
        host.write("stack/compose.yaml", """
                version: "3.8"
                services:
                  web:
                    image: 127.0.0.1:5000/stack:1
                    command: [sh, -c, 'echo "$$WORD" >>/kept/seen; echo composed; exec httpd -f -h /kept']
                    environment: {WORD: "${WORD}"}
                    ports: ["127.0.0.1:8004:80"]
                    volumes: [/kept]
                    stop_grace_period: 1s
                    stop_signal: SIGKILL
                  once:
                    image: box:1
                    command: [echo, migrated]
                    network_mode: none
                """);
        String node = """
                stack:
                  type: tutti.nodes.Compose
                  artifacts: {compose: compose.yaml}
                  properties:
                    environment: {WORD: '%s'}
                    credentials: {"127.0.0.1:5000": %s}
                """;
        deploy("stack", node.formatted("one $HOME #", CREDENTIAL)).ok();
        deploy("stack", node.formatted("two", CREDENTIAL)).ok();

        assertThat(host.get(8004, "/seen")).isEqualTo("one $HOME #\ntwo");
        assertThat(inspect("stack-stack", "{{json .HostConfig.LogConfig}}"))
                .containsAnyOf("\"max-size\":\"1m\"", "\"Size\":\"2MB\"");
        host.tutti("undeploy", "stack", "--yes").ok();
        assertThat(logs("stack")).contains("composed", "migrated");
        assertThat(host.engine("ps", "--all") + host.engine("network", "ls")).doesNotContain("tutti-stack");
    }

    /** The nodes may end in POLICY, for frequent health checks, or in OUTPUT, for that of the node {@code job}. */
    Path model(String name, String header, String nodes) throws IOException {
        return host.write(
                name + "/service.yaml",
                "tosca_definitions_version: tosca_simple_yaml_1_3\n" + header
                        + "\ntopology_template:\n  node_templates:\n"
                        + nodes.indent(4)
                                .replace("IMAGE", IMAGE)
                                .replace(
                                        "  POLICY",
                                        "policies: [often: {type: tutti.policies.Health, properties: {interval: 1}}]")
                                .replace(
                                        "  OUTPUT\n",
                                        "outputs: {said: {value: {get_attribute: [job, private_address]}}}"));
    }

    Command.Result deploy(String name, String nodes, String... options) throws IOException {
        return host.tutti(Stream.concat(
                        Stream.of("deploy", model(name, "", nodes), "--name=" + name, "--agent=gateway", "--yes"),
                        Stream.of(options))
                .toArray());
    }

    String logs(String deployment) {
        return host.tutti("logs", deployment).ok().out();
    }

    private String inspect(String node, String format) {
        return host.engine(
                "container",
                "inspect",
                "--format=" + format,
                host.running("tutti-" + node + "-").get(0));
    }

    String commandLines() {
        return host.run("sh", "-c", "cat /proc/[0-9]*/cmdline | tr '\\0' ' '");
    }
}
