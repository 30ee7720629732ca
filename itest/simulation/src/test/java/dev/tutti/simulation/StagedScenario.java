package dev.tutti.simulation;

import static dev.tutti.simulation.StagedFleet.MINUTE;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.planner.reconcile.Job;
import java.io.IOException;
import java.util.List;

/** One seed's story of a revision that goes in waves, is all-or-nothing, or has a window. */
final class StagedScenario {
    /** Which story is told. */
    enum Story {
        GOOD_WAVES,
        BAD_WAVES,
        BAD_ON_SOME,
        PAUSED_AND_ABORTED,
        REPLACEMENT,
        COMMIT,
        FAILURE_AFTER_COMMIT,
        REFUSAL,
        WINDOW,
        SLOW_CLOCK
    }

    private static final int REPLICAS = 8;
    private static final String WAVES = "slowly: {type: tutti.policies.Rollout, properties: {waves: '2'}}";
    private static final String TOGETHER = "together: {type: tutti.policies.AllOrNothing}";

    private final World world;
    private final StagedFleet fleet;
    private final Edition stable;
    private final RolloutJudge judge;
    private final Mayhem mayhem;

    private StagedScenario(StagedFleet fleet) {
        this.fleet = fleet;
        world = fleet.world;
        fleet.gateways.forEach(Gateway::start);
        stable = fleet.establish();
        judge = new RolloutJudge(fleet);
        mayhem = new Mayhem(world, fleet.network, fleet.gateways);
    }

    /** The story follows from the seed. If a promise was broken, that is in what is thrown. */
    static List<String> play(long seed, Fault fault) {
        var world = new World(seed);
        try (var fleet = new StagedFleet(world, fault, REPLICAS)) {
            Story story = Story.values()[(int) (seed % Story.values().length)];
            world.trace("the story is", story.name());
            new StagedScenario(fleet).play(story);
            return world.trace();
        } catch (IOException | RuntimeException | Violation e) {
            throw new Scenario.Broken(seed, e, world.trace());
        }
    }

    private void play(Story story) {
        switch (story) {
            case GOOD_WAVES -> goodWaves();
            case BAD_WAVES -> badWaves();
            case BAD_ON_SOME -> badOnSome();
            case PAUSED_AND_ABORTED -> pausedAndAborted();
            case REPLACEMENT -> {
                Edition next = fleet.publish(fleet.edition("Other", "one", "one"), WAVES);
                rage();
                settleOn(next);
            }
            case COMMIT -> commit();
            case FAILURE_AFTER_COMMIT -> failureAfterCommit();
            case REFUSAL -> {
                Gateway unfit = world.pick(fleet.gateways);
                unfit.workloads.hasExecutors = false;
                judge.barred = "a refusal aborts with nothing touched";
                fleet.publish(fleet.edition("Part", "two", "two"), TOGETHER);
                fleet.follow(fleet.desks.get(0), MINUTE);
                unfit.workloads.hasExecutors = true;
                rage();
                settleOn(stable);
            }
            case WINDOW -> window();
            case SLOW_CLOCK -> slowClock();
        }
    }

    /** Two operators may each open a wave, and one that is cut off as it begins is passed over. */
    private void goodWaves() {
        judge.mostUntried = 2 * 2;
        judge.barred = "a rollout never widens on its own";
        Edition next = fleet.publish(fleet.edition("Part", "two", "two"), WAVES);
        world.run(MINUTE);
        judge.barred = null;
        rage();
        if (world.chance(0.3)) {
            next = fleet.publish(fleet.edition("Part", "two", "three"), WAVES);
            rage();
        }
        settleOn(next);
    }

    private void badWaves() {
        fleet.publish(fleet.edition("Part", "two", Edition.BAD), WAVES);
        rage();
        settleOn(stable);
        Violation.unless(
                judge.replicasBegun() <= 3,
                () -> "a bad revision stops at its canary, but " + judge.replicasBegun() + " have tried it");
    }

    /** No wave is larger than the budget and one, so no more than that may fail. */
    private void badOnSome() {
        judge.mostFailed = 3;
        fleet.publish(
                fleet.edition("Part", "one", "two"),
                "slowly: {type: tutti.policies.Rollout, targets: [b], properties: {waves: '3', failure_budget: '2'}}");
        judge.doom(world.random.nextInt(4, 7));
        rage();
        settleOn(stable);
    }

    private void pausedAndAborted() {
        fleet.publish(fleet.edition("Part", "two", "two"), WAVES);
        fleet.follow(fleet.desks.get(0), 70_000);
        order("pause", deployment -> {
            deployment.stages().pause();
            return true;
        });
        world.run(10_000);
        judge.barred = "a pause holds";
        order("be kept from skipping all replicas", deployment -> {
            assertThatThrownBy(() -> deployment.stages().resume(List.of("b"))).hasMessageContaining("all at once");
            return true;
        });
        Violation.unless(judge.replicasBegun() > 0, () -> "a rollout begins");
        rage();
        fleet.follow(fleet.desks.get(0), MINUTE);
        order("abort", deployment -> {
            deployment.stages().abort();
            return true;
        });
        rage();
        settleOn(stable);
    }

    private void order(String name, Desk.Command<Boolean> command) {
        Violation.unless(
                world.pick(fleet.desks).run(name, 5 * MINUTE, command).isPresent(), () -> "any operator can " + name);
    }

    /** A full disk is a refusal, so it may end either way, but alike everywhere. */
    private void commit() {
        judge.needsCommit = true;
        Edition next = fleet.publish(fleet.edition("Part", "two", "two"), TOGETHER);
        rage();
        calm();
        settleOn(judge.isSigned("aborted") ? stable : next);
    }

    private void failureAfterCommit() {
        judge.needsCommit = true;
        Gateway last = world.pick(fleet.replicas());
        fleet.publish(fleet.edition("Part", "two", "two"), TOGETHER);
        long rank = fleet.rank;
        last.workloads.doomed = job -> job.blueprint().revision() == rank;
        // It confirms, is cut off before the commit, and fails when all others have arrived and the operator has gone.
        world.run(20_000);
        last.partitioned = true;
        last.disconnect();
        fleet.follow(fleet.desks.get(0), 2 * MINUTE);
        Violation.unless(judge.replicasBegun() == REPLICAS - 1, () -> "all that hear a commit start");
        world.after(world.delay(MINUTE), () -> last.partitioned = false);
        mayhem.begin(0);
        world.run(2 * MINUTE);
        mayhem.end();
        world.run(5 * MINUTE);
        // A broker that is set back may have lost the commit, and those who have it may not notice.
        if (!fleet.judge.sawFailure()) {
            calm();
        }
        fleet.judge.checkConverged(stable);
        settleOn(stable);
    }

    /** The server has no window, so its new address comes to the clients when theirs is closed. */
    private void window() {
        String policy =
                "nights: {type: tutti.policies.Rollout, targets: [b], properties: {window: 02:00-02:15; 23:50-00:20, time_zone: Europe/Berlin}}";
        fleet.publish(fleet.edition("Part", "one", "two"), policy);
        world.run(20 * MINUTE - world.now());
        Violation.unless(judge.replicasBegun() == REPLICAS, () -> "an open window holds nothing up");
        for (Gateway replica : fleet.replicas()) {
            replica.workloads.witness = (Job job) -> {
                throw new Violation("a window is kept, but " + replica.instance + " runs "
                        + job.step().title());
            };
        }
        Edition next = fleet.publish(fleet.edition("Part", "two", world.chance(0.5) ? "two" : "three"), policy);
        world.run(MINUTE);
        world.pick(fleet.replicas()).die(false);
        world.run((21 * 60 + 50) * MINUTE - 1 - world.now());
        fleet.replicas().forEach(replica -> replica.workloads.witness = any -> {});
        world.run(2 * MINUTE);
        fleet.judge.checkConverged(next);
    }

    /** The clock runs through the window of the night before, some hours after it has passed the revision's date. */
    private void slowClock() {
        Gateway slow = world.pick(fleet.replicas());
        slow.clockError = -3 * 60 * MINUTE;
        Edition next = fleet.publish(
                fleet.edition("Part", "one", "two"),
                "nights: {type: tutti.policies.Rollout, targets: [b], properties: {window: 00:00-00:30, time_zone: UTC}}");
        world.run(4 * 60 * MINUTE);
        Violation.unless(
                judge.replicasBegun() == REPLICAS - 1 && !judge.begun().contains(slow),
                () -> "a slow clock opens no window, and holds nobody else up");
        slow.clockError = 0;
        world.run(20 * 60 * MINUTE);
        fleet.judge.checkConverged(next);
    }

    /** Operators come and go under mayhem, now and then both at once. */
    private void rage() {
        mayhem.begin(0);
        for (int turn = world.random.nextInt(1, 4); turn > 0; turn--) {
            int first = world.random.nextInt(2);
            Desk other = fleet.desks.get(1 - first);
            for (long at = 0; at < 40_000 && world.chance(0.7); at += 10_000) {
                world.after(at + world.delay(10_000), () -> {
                    if (!other.isBusy()) {
                        fleet.follow(other, 200 + world.delay(3_000));
                    }
                });
            }
            fleet.follow(fleet.desks.get(first), 5_000 + world.delay(MINUTE));
            world.run(45_000);
        }
        mayhem.end();
        world.run(3 * MINUTE);
    }

    private DeploymentStatus calm() {
        fleet.follow(fleet.desks.get(0), 2_000);
        fleet.follow(fleet.desks.get(1), 2_000);
        fleet.follow(fleet.desks.get(0), 20 * MINUTE);
        world.run(3 * MINUTE);
        return fleet.follow(fleet.desks.get(0), MINUTE)
                .orElseThrow(() -> new Violation("convergence: the rollout ends, but it is "
                        + fleet.desks
                                .get(0)
                                .run(
                                        "status",
                                        MINUTE,
                                        each -> each.status(Audience.USUAL).rollout())));
    }

    private void settleOn(Edition edition) {
        DeploymentStatus status = calm();
        fleet.judge.checkConverged(edition);
        DeploymentStatus.State expected =
                edition.equals(stable) ? DeploymentStatus.State.ROLLED_BACK : DeploymentStatus.State.DEPLOYED;
        Violation.unless(
                status.state() == expected,
                () -> "convergence: the deployment is " + status.state() + ", " + status.rollout());
        long before = fleet.network.messages;
        world.run(10 * MINUTE);
        Violation.unless(fleet.network.messages == before, () -> "an idle agent sends nothing");
    }
}
