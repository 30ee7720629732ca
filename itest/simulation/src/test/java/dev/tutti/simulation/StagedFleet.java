package dev.tutti.simulation;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.model.Source;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.tosca.Inputs;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A server on the agent a, and its clients on the replicas of b, with two operators. */
final class StagedFleet implements AutoCloseable {
    static final long MINUTE = 60_000;

    private static final String POLICY_TYPES = """
            policy_types:
              tutti.policies.AllOrNothing: {}
              tutti.policies.Rollout:
                properties:
                  waves: {type: string, required: false}
                  failure_budget: {type: string, required: false}
                  window: {type: string, required: false}
                  time_zone: {type: string, required: false}""";

    final World world;
    final Network network;
    final List<Gateway> gateways = new ArrayList<>();
    final List<Desk> desks = new ArrayList<>();
    final Judge judge = new Judge(gateways);

    /** That of the revision last published. */
    long rank;

    private final FileSystem files = Jimfs.newFileSystem(Configuration.unix().toBuilder()
            .setAttributeViews("posix")
            .setBlockSize(1024)
            .build());
    private Edition last;

    StagedFleet(World world, Fault fault, int replicas) {
        this.world = world;
        network = new Network(world);
        List<Instance> enrolled = new ArrayList<>();
        for (int each = 0; each <= replicas; each++) {
            var instance = new Instance(new Address(each == 0 ? "a" : "b", "org"), "" + each);
            enrolled.add(instance);
            gateways.add(new Gateway(world, network, judge, fault, instance, files.getPath("/gateway" + each)));
        }
        for (String person : List.of("1", "2")) {
            desks.add(new Desk(
                    world,
                    network,
                    new Instance(Address.operatorsOf("org"), person),
                    enrolled,
                    files.getPath("/desk" + person)));
        }
    }

    List<Gateway> replicas() {
        return gateways.subList(1, gateways.size());
    }

    /** A server of another type takes the place of the last, which needs all its clients gone first. */
    Edition edition(String serverType, String server, String client) {
        int number = last == null ? 0 : last.number() + 1;
        String who = "server." + serverType;
        return new Edition(
                number,
                last,
                List.of(
                        new Part("server", null, who, "a", serverType, "image", server, null, Map.of(), null),
                        new Part(
                                "client",
                                null,
                                "client.0",
                                "b",
                                "Part",
                                "image",
                                client,
                                null,
                                Map.of("server", "Plain"),
                                "server")));
    }

    /** Returns once the broker has it. */
    Edition publish(Edition edition, String policy) {
        Desk desk = desks.get(0);
        String text = edition.yaml()
                .replaceFirst("policy_types: .*", POLICY_TYPES)
                .replace("policies: []", "policies: [" + policy + "]");
        Optional<?> published = desk.run(
                "deploy",
                10 * MINUTE,
                deployment -> deployment.deploy(
                        earlier -> {
                            Path folder = Files.createDirectories(desk.folder().resolve("model"));
                            Files.writeString(folder.resolve("op.sh"), "true");
                            Path file = Files.writeString(folder.resolve("model.yaml"), text);
                            return Source.read(
                                    file,
                                    List.of(),
                                    new Inputs(Map.of("edition", "" + edition.number()), null, Map.of(), true));
                        },
                        null,
                        proposal -> {
                            rank = proposal.history().current().revision().rank();
                            judge.publishes(rank, edition);
                            return true;
                        }));
        Violation.unless(published.isPresent(), () -> "a staged model deploys");
        last = edition;
        return edition;
    }

    /** The first revision, which is not staged. */
    Edition establish() {
        world.run(10_000);
        Edition first = publish(edition("Part", "one", "one"), "");
        follow(desks.get(0), 5 * MINUTE);
        world.run(MINUTE);
        return first;
    }

    Optional<DeploymentStatus> follow(Desk desk, long timeout) {
        return desk.run("wait", timeout, deployment -> deployment.follow(null, Audience.USUAL, any -> {}));
    }

    @Override
    public void close() throws IOException {
        files.close();
    }
}
