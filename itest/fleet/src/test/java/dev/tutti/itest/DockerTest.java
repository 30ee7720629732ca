package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DockerTest extends ContainerPromises {
    DockerTest() {
        super("docker");
    }

    @Test
    @Tag("slow")
    void aComposeServiceIsBuiltAgainWhenItsSourceChanges() throws IOException {
        host.write("built/compose.yaml", "version: '3.8'\nservices: {job: {build: source, network_mode: none}}");
        String node = "built: {type: tutti.nodes.Compose, artifacts: {compose: compose.yaml, source: source}}\n";
        for (String word : List.of("first", "second")) {
            host.write("built/source/Dockerfile", "FROM box:1\nCMD [\"echo\", \"says " + word + "\"]\n");
            deploy("built", node).ok();
        }

        Await.until(() -> assertThat(host.engine(
                        "logs",
                        host.engine("ps", "--all", "--quiet", "--filter", "name=built")
                                .strip()))
                .contains("says second"));
    }

    @Test
    void aSecretReachesContainersAndNoCommandLine() throws IOException {
        host.tutti("secret", "set", "key", "--to=gateway", "--file", host.write("key", "planted-marker"))
                .ok();
        host.write("kept/compose.yaml", """
                version: '3.8'
                services:
                  job: {image: 'box:1', network_mode: none, stop_grace_period: 0s, environment: [KEY, SCRIPT]}
                """);
        String nodes = """
                key: {type: tutti.nodes.Secret}
                one:
                  type: tutti.nodes.Container
                  properties: {image: 'box:1', networks: [none], stop_timeout: 0, environment: VARIABLES}
                many: {type: tutti.nodes.Compose, artifacts: {compose: compose.yaml}, properties: {environment: VARIABLES}}
                """.replace(
                        "VARIABLES",
                        "{KEY: {get_attribute: [key, value]}, SCRIPT: 'echo $TUTTI_NODE has $KEY, ${#KEY}; exec sleep 1000'}");
        assertThat(deploy("kept", nodes.replace("stop_timeout: 0", "command: [{get_attribute: [key, value]}]"))
                        .exits(1)
                        .err())
                .contains("service.yaml:8:", "would be on a command line");

        deploy("kept", nodes).ok();
        Await.until(() -> assertThat(logs("kept")).containsPattern("(?s)(has \\*{14}, 14.*){2}"));
        assertThat(commandLines()).doesNotContain("planted-marker");
        host.tutti("undeploy", "kept", "--yes").ok();
    }

    @Test
    void aGatewayWithNoEngineSaysSo() throws IOException {
        host.run(
                "sh",
                "-ec",
                "mkdir /run/bin; cd /run/bin; ln -s /usr/bin/* .; ln -sf $(command -v java); rm -f docker podman");
        host.run("env", "PATH=/run/bin", Command.CHECKOUT.resolve("tutti"), "dev", "add", "bare");

        Command.Result result =
                host.tutti("deploy", model("bare", "", IDLE.formatted("box:1")), "--name=bare", "--agent=bare");

        assertThat(result.exits(1).err()).contains("neither docker nor podman is on the agent's PATH");
    }

    @Test
    @Tag("slow")
    void agentsThatShareAnEngineTouchOnlyTheirOwnContainers() throws IOException {
        host.tutti("dev", "add", "twin").ok();
        host.tutti("dev", "add", "twin").ok();
        host.engine("run", "--detach", "--network=none", "--name=tutti-twins-stranger", "box:1", "sleep", "1000");

        host.tutti("deploy", model("twins", "", IDLE.formatted("box:1")), "--name=twins", "--agent=twin")
                .ok();
        assertThat(host.running("tutti-twins-idle-")).hasSize(2);

        host.tutti("undeploy", "twins", "--yes").ok();
        assertThat(host.running("tutti-twins-")).containsExactly("tutti-twins-stranger");
    }

    @Test
    void theExampleServesItsPage() {
        host.tutti("deploy", Command.CHECKOUT.resolve("examples/container"), "--name=example", "--input=image=box:1")
                .ok();

        assertThat(host.get(8080, "/")).contains("Hello from a container.");
    }
}
