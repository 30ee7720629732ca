package dev.tutti.simulation;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.History;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.model.Source;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.Revision;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** One seed's story: a random fleet, random updates under mayhem, then calm, convergence and an undeploy. */
final class Scenario {
    private static final Configuration FILES = Configuration.unix().toBuilder()
            .setAttributeViews("posix")
            .setBlockSize(1024)
            .build();
    private static final long MINUTE = 60_000;

    private final World world;
    private final Network network;
    private final List<Gateway> gateways = new ArrayList<>();
    private final List<Desk> desks = new ArrayList<>();
    private final List<String> agents;
    private final List<Edition> editions = new ArrayList<>();
    private final Judge judge = new Judge(gateways);
    private final boolean mayFail;

    private Scenario(World world, Fault fault, Path root) {
        this.world = world;
        network = new Network(world);
        mayFail = world.chance(0.4);
        agents = List.of("a", "b", "c").subList(0, world.random.nextInt(2, 4));
        List<Instance> enrolled = new ArrayList<>();
        for (String agent : agents) {
            var address = new Address(agent, "org");
            List<String> names = world.chance(0.15) ? List.of("1", "2") : List.of("1");
            names.forEach(name -> enrolled.add(new Instance(address, name)));
            names.forEach(name -> gateways.add(new Gateway(
                    world, network, judge, fault, new Instance(address, name), root.resolve(agent + name))));
        }
        for (String person : List.of("1", "2")) {
            desks.add(new Desk(
                    world,
                    network,
                    new Instance(Address.operatorsOf("org"), person),
                    enrolled,
                    root.resolve("desk" + person)));
        }
    }

    /** Returns all that happened. If a promise was broken, that is in what is thrown. */
    static List<String> play(long seed, Fault fault) {
        var world = new World(seed);
        try (FileSystem files = Jimfs.newFileSystem(FILES)) {
            new Scenario(world, fault, files.getPath("/")).play();
            return world.trace();
        } catch (IOException | RuntimeException | Violation e) {
            throw new Broken(seed, e, world.trace());
        }
    }

    /** A seed that breaks a promise. */
    static final class Broken extends AssertionError {
        final transient List<String> trace;

        Broken(long seed, Throwable cause, List<String> trace) {
            super("seed " + seed + ": " + (cause instanceof Violation ? cause.getMessage() : cause), cause);
            this.trace = trace;
        }
    }

    private void play() {
        gateways.forEach(gateway -> world.after(world.delay(20_000), gateway::start));
        var mayhem = new Mayhem(world, network, gateways);
        mayhem.begin(mayFail && world.chance(0.5) ? 0.04 : 0);
        boolean twoAtOnce = world.chance(0.3);
        for (int updates = world.random.nextInt(2, 6); updates > 0; updates--) {
            Desk desk = twoAtOnce ? world.pick(desks) : desks.get(0);
            if (twoAtOnce && world.chance(0.6)) {
                // The other's command runs while this one waits for the broker, at whatever point that is.
                world.after(
                        world.delay(400),
                        () -> desks.stream()
                                .filter(each -> !each.isBusy())
                                .findFirst()
                                .ifPresent(this::update));
            }
            update(desk);
            world.run(world.delay(MINUTE));
        }
        mayhem.end();
        world.run(3 * MINUTE);
        Edition last = converge();
        judge.checkConverged(last);
        checkIdle();

        judge.expectUndeploy();
        var nothing = new Edition(editions.size(), last, List.of());
        Optional<Proposal> undeploy = desks.get(0)
                .run("undeploy", 10 * MINUTE, deployment -> deployment.undeploy(false, recording(() -> nothing)));
        mayhem.begin(0);
        world.run(world.delay(MINUTE));
        mayhem.end();
        world.run(3 * MINUTE);
        Violation.unless(
                undeploy.isPresent() && follow(desks.get(0)).succeeded(), () -> "convergence: the undeploy ends");
        // An agent that only a losing revision reached is told to undeploy, but not waited for.
        world.run(MINUTE);
        judge.checkConverged(nothing);
        // A broker that has lost its state may have been made to repeat an old bookmark, which holds until the next
        // connection.
        gateways.forEach(Gateway::disconnect);
        world.run(6 * MINUTE);
        judge.checkTrails(network.retained());
        if (!mayhem.brokerLostState() && !judge.isContested()) {
            List<String> chunks = network.retainedTopics().stream()
                    .filter(topic -> topic.matches("tutti/[abc]@.*/chunk/.*"))
                    .toList();
            Violation.unless(chunks.isEmpty(), () -> "unused chunks are cleared, but not " + chunks);
        }
    }

    /** Some commands are cut short, even half-way through publishing. */
    private void update(Desk desk) {
        desk.run("deploy", world.chance(0.15) ? world.delay(2_000) : 5_000 + world.delay(2 * MINUTE), deployment -> {
            Proposal proposal = deploy(deployment, desk, editor -> editor.edit(mayFail));
            return world.chance(0.5) ? proposal : deployment.follow(proposal, Audience.USUAL, any -> {});
        });
    }

    private Proposal deploy(Deployment deployment, Desk desk, UnaryOperator<Editor> edits)
            throws IOException, InterruptedException, InvalidModelException {
        Edition[] made = new Edition[1];
        Deployment.ModelSupplier model = earlier -> {
            Edition parent = earlier.isEmpty()
                    ? null
                    : editions.get(Integer.parseInt(earlier.get("edition").text()));
            var editor = new Editor(world, agents, editions.size(), parent);
            made[0] = (parent == null ? editor.edit(false) : edits.apply(editor)).edition();
            editions.add(made[0]);
            Path folder = Files.createDirectories(desk.folder().resolve("model"));
            Files.writeString(folder.resolve("op.sh"), "true");
            Path file = Files.writeString(folder.resolve("model.yaml"), made[0].yaml());
            return Source.read(
                    file, List.of(), new Inputs(Map.of("edition", "" + made[0].number()), null, Map.of(), true));
        };
        return deployment.deploy(model, null, recording(() -> made[0]));
    }

    private Deployment.Decision recording(Supplier<Edition> edition) {
        return proposal -> {
            Revision revision = proposal.history().current().revision();
            world.trace("operators", "publish " + revision + " " + edition.get().parts());
            judge.publishes(revision.rank(), edition.get());
            return true;
        };
    }

    /** Each operator puts back what the broker has lost of theirs. A new revision is made only to mend a failure or a lost record. */
    private Edition converge() {
        for (Desk desk : List.of(desks.get(0), desks.get(1), desks.get(0))) {
            desk.run("wait", MINUTE, deployment -> deployment.follow(null, Audience.USUAL, any -> {}));
        }
        Desk desk = desks.get(0);
        boolean lacksRecord = desk.refusal().endsWith("or deploy its current model")
                || desk.run("status", MINUTE, deployment -> deployment.status(Audience.USUAL))
                        .isEmpty();
        // A workload that died before its first check fails the first attempt too.
        for (int attempt = 0;
                attempt < 2
                        && (lacksRecord
                                || (judge.sawFailure()
                                        && (attempt == 0 || follow(desk).hasGoneWrong())));
                attempt++) {
            lacksRecord = false;
            Violation.unless(
                    desk.run("deploy", MINUTE, deployment -> deploy(deployment, desk, editor -> editor))
                            .isPresent(),
                    () -> "a mended model deploys");
        }
        desk.run("wait", 10 * MINUTE, deployment -> deployment.follow(null, Audience.USUAL, any -> {}));
        world.run(6 * MINUTE);
        DeploymentStatus status = follow(desk);
        Violation.unless(status.succeeded(), () -> "convergence: the deployment is " + status);
        List<History.Entry> history =
                desk.run("history", MINUTE, Deployment::revisions).orElseThrow();
        return judge.editionOf(history.get(history.size() - 1).revision().rank());
    }

    private DeploymentStatus follow(Desk desk) {
        return desk.run("wait", 10 * MINUTE, deployment -> deployment.follow(null, new Audience(null, true), any -> {}))
                .orElseThrow(() -> new Violation("convergence: the operator still sees "
                        + desk.run("status", MINUTE, each -> each.status(Audience.USUAL))));
    }

    private void checkIdle() {
        world.run(2 * MINUTE);
        long before = activity();
        world.run(10 * MINUTE);
        Violation.unless(activity() == before, () -> "an idle agent writes and sends nothing");
    }

    private long activity() {
        return network.messages
                + gateways.stream().mapToLong(gateway -> gateway.disk.writes).sum();
    }
}
