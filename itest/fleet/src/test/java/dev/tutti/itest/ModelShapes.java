package dev.tutti.itest;

import static dev.tutti.itest.WideModel.list;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The commands whose input is a model, or what has been deployed from one. */
record ModelShapes(Stopwatch watch) {
    private static final String PLANT = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            interface_types:
              Care: {operations: {check: {description: Checks.}}, notifications: {warm: {description: It is warm.}}}
            node_types:
              Pump:
                derived_from: tosca.nodes.Root
                properties: {label: {type: string, default: x}}
                attributes: {degrees: {type: integer, default: 0}}
                interfaces:
                  Standard: {operations: {start: {implementation: step.sh, inputs: {LABEL: {type: string, value: {get_property: [SELF, label]}}}}}}
                  Care: {type: Care, operations: {check: step.sh}, notifications: {warm: {outputs: {degrees: [SELF, degrees]}}}}
            topology_template:
              inputs: {label: {type: string, default: old}}
              node_templates: {first: {type: Pump, properties: {label: {get_input: label}}}, %s}
              outputs: {%s}
              workflows: {round: {steps: {%s}}}
            """;

    private static final String STAGED =
            "  policies: [slowly: {type: tutti.policies.Rollout, properties: {healthy_for: 3600}}]\n";

    private static final String ROOMS = """
            tosca_definitions_version: tosca_simple_yaml_1_3
            node_types:
              Room: {derived_from: tutti.nodes.Device, properties: {target: {type: float, default: 20}}}
            topology_template:
              node_templates: {%s}
            """;

    private static final String KUBE_MODEL = """
            apiVersion: devices.kubeedge.io/v1beta1
            kind: DeviceModel
            metadata: {name: room}
            spec: {properties: [{name: target, type: FLOAT, accessMode: ReadWrite}]}
            """;

    private static final String KUBE_DEVICE = """
            ---
            apiVersion: devices.kubeedge.io/v1beta1
            kind: Device
            metadata: {name: room-%d}
            spec: {deviceModelRef: {name: room}, nodeName: a}
            """;

    void topology(WideModel shape, int size, Path folder) throws IOException {
        Path model = shape.write(size, "b", folder);
        String id = shape.name() + size;
        if (shape == WideModel.DENSE) {
            watch.grows("validate", model);
            watch.grows("graph", model);
            watch.grows("split", model, "--out", folder.resolve("parts"));
            watch.grows("plan", model, "--name", id);
        } else if (shape == WideModel.FILES) {
            watch.grows("package", model, "--out", folder.resolve("app.csar"));
        }
        Tree deployed = watch.grows("deploy", model, "--name", id, "--json").json();
        assertThat(deployed.get("nodes").items()).hasSize(shape.nodes(size));
        if (shape != WideModel.NESTED && shape != WideModel.FILES) {
            watch.grows("undeploy", id, "--yes");
        }
    }

    /** Nodes that each have a script, an output and a step in a workflow. */
    void wide(int size, Path folder) throws IOException {
        Path model = writePlant(size, "#!/bin/sh\necho done\n", folder);
        String id = "wide" + size;
        watch.grows("deploy", model, "--name", id, "--agent", "a");
        watch.grows("deploy, one node changed", model, "--name", id, "--input", "label=new");
        watch.grows("rollback", id);
        watch.grows("retry", id);
        watch.grows("wait", id);
        watch.grows("status", id);
        assertThat(watch.grows("outputs", id).out()).hasLineCount(size);
        watch.grows("logs", id);
        watch.same("invoke", id, "first", "Care.check");
        watch.same("notify", id, "first", "Care.warm", "--output", "degrees=30");
        watch.grows("workflow", id, "round");
        watch.grows("tutti:nodes", id);
        watch.grows("tutti:waiting", id);
        assertThat(watch.grows("tutti:logs", id).out()).contains("== n" + (size - 1));

        Files.writeString(model, Files.readString(model) + STAGED);
        watch.run(watch.fleet.home(), "deploy", model, "--name", id, "--input", "label=staged", "--no-wait");
        watch.grows("rollout status", id);
        watch.grows("rollout pause", id);
        watch.grows("rollout resume", id, "--no-wait");
        watch.grows("rollout abort", id);
        watch.grows("undeploy", id, "--yes");
    }

    /** Of forty nodes. */
    void logs(int lines, Path folder) throws IOException {
        String id = "logs" + lines;
        Path model = writePlant(40, "#!/bin/sh\nseq " + lines + "\n", folder);
        watch.run(watch.fleet.home(), "deploy", model, "--name", id, "--agent", "a");
        assertThat(watch.same("logs", id).out()).contains("\n" + lines + "\n");
        watch.grows("logs, all of one node", id, "first", "--lines", 0);
        watch.same("tutti:logs", id);
    }

    /** Small files, on another organisation's agent and in a profile. */
    void shared(int files, Path folder) throws IOException {
        String id = "shared" + files;
        Path model = WideModel.FILES.write(files, "c@other", folder);
        watch.run(watch.fleet.home(), "deploy", model, "--name", id, "--no-wait");
        watch.same("reject", id + "@dev", "--as", "other");
        watch.grows("approve", id + "@dev", "--as", "other", "--yes");
        watch.run(watch.fleet.home(), "audit", "--as", "other");
        watch.same("evict", id + "@dev", "--as", "other");

        Path profile = folder.resolve("files");
        String name = "kit@dev:1." + files;
        Files.writeString(
                profile.resolve("profile.yaml"),
                "tosca_definitions_version: tosca_2_0\nprofile: %s\nnode_types: {Kit: {}}\n".formatted(name));
        watch.grows("catalogue publish", profile, "--to", "other");
        watch.same("catalogue list");
        watch.grows("catalogue show", name, "--as", "other");
    }

    void devices(int size, Path folder) throws IOException {
        var resources = new StringBuilder(KUBE_MODEL);
        for (int device = 0; device < size; device++) {
            resources.append(KUBE_DEVICE.formatted(device));
        }
        watch.grows("twin import", Files.writeString(folder.resolve("kubeedge.yaml"), resources));

        String id = "rooms" + size;
        Path model = Files.writeString(
                folder.resolve("service.yaml"), ROOMS.formatted(list(0, size, room -> "r" + room + ": {type: Room}")));
        watch.run(watch.fleet.home(), "plugin install", "twins", "--to", "a");
        watch.grows("deploy", model, "--name", id, "--agent", "a");
        assertThat(watch.grows("twin list", id, "--json").json().items()).hasSize(size);
        watch.same("twin get", id, "r1");
        watch.grows("twin set", id, "r1", "target=18");
        watch.grows("twin clear", id, "r1");
        watch.grows("tutti:twins");
        watch.run(watch.fleet.home(), "undeploy", id, "--yes");
    }

    static Path writePlant(int size, String script, Path folder) throws IOException {
        Files.writeString(folder.resolve("step.sh"), script);
        return Files.writeString(
                folder.resolve("service.yaml"),
                PLANT.formatted(
                        list(0, size, node -> "n" + node + ": {type: Pump}"),
                        list(0, size, "o%1$d: {value: {get_attribute: [n%1$d, degrees]}}"::formatted),
                        list(0, size, "s%1$d: {target: n%1$d, activities: [call_operation: Care.check]}"::formatted)));
    }
}
