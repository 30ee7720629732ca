package dev.tutti.itest;

import static dev.tutti.itest.WideModel.list;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Vault;
import dev.tutti.identity.LocalSecrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The commands about what one gateway has many of. */
record GatewayShapes(Stopwatch watch) {
    private static final String MODEL = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates: {%s}
            """;

    private static final String READER = """
            r%1$d: {type: tosca.nodes.Root, interfaces: {Standard: {operations: {create: \
            {implementation: step.sh, inputs: {KEY: {get_attribute: [s%1$d, value]}}}}}}}""";

    /** As many from an admin as on the gateway itself. A script reads every fifth. */
    void secrets(int size, Path folder) throws Exception {
        try (Operator operator = watch.dial();
                Administration administration = operator.administration().sync()) {
            for (int each = 0; each < size; each++) {
                new Vault(administration.authority()).set("a", "s" + each, "from an admin " + each);
                new LocalSecrets(watch.gateway).set("local" + each, "on the gateway " + each);
            }
            administration.publish();
        }
        Files.writeString(folder.resolve("step.sh"), "#!/bin/sh\n");
        String nodes = list(0, size, each -> "s" + each + ": {type: tutti.nodes.Secret}") + ", "
                + list(0, size / 5, READER::formatted);
        String id = "secrets" + size;
        watch.grows("deploy", write(nodes, folder), "--name", id, "--agent", "a");
        watch.same("secret set", "key", "--to", "a", "--file", Files.writeString(folder.resolve("key"), "value"));
        assertThat(watch.grows("secret list", "--json").json().items()).hasSize(size + 1);
        watch.same("secret remove", "key", "--from", "a");
        watch.grows("tutti-agent secret, listing", "list", "--dir", watch.gateway);
        watch.run(watch.fleet.home(), "undeploy", id, "--yes");
    }

    void plugins(int size, Path folder) throws IOException {
        for (int each = 0; each <= size; each++) {
            TestBundle.empty("kit" + each).saveAs(folder.resolve(each + ".jar"));
        }
        String nodes = list(0, size, "p%1$d: {type: tutti.nodes.Plugin, artifacts: {bundle: %1$d.jar}}"::formatted);
        watch.run(watch.fleet.home(), "deploy", write(nodes, folder), "--name", "kits", "--agent", "a");
        watch.same("plugin install", folder.resolve(size + ".jar"), "--to", "a");
        assertThat(watch.grows("plugin list").out()).contains("kit" + size);
        assertThat(watch.grows("tutti:plugins").out()).contains("kit" + size);
        watch.same("plugin remove", "kit" + size, "--from", "a");
    }

    private static Path write(String nodes, Path folder) throws IOException {
        return Files.writeString(folder.resolve("service.yaml"), MODEL.formatted(nodes));
    }
}
