package dev.tutti.agent.deployment;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.platform.Courier;
import dev.tutti.agent.platform.Courier.News;
import dev.tutti.agent.platform.Shelf;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.tosca.model.Artifact;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sees to it that the artifacts which a revision takes from URLs are at hand before it is taken up. */
final class Downloads {
    private static final News NONE = new News("", "", true);

    private final Courier courier;
    private final Shelf shelf;
    private final Revisions revisions;
    private final Reconciler reconciler;
    private Runnable abandon = () -> {};
    private News news = NONE;

    Downloads(Courier courier, Shelf shelf, Revisions revisions, Reconciler reconciler) {
        this.courier = courier;
        this.shelf = shelf;
        this.revisions = revisions;
        this.reconciler = reconciler;
    }

    Shelf shelf() {
        return shelf;
    }

    /** Returns whether all that the newest revision needs is here. If not, the rest is then under way. */
    boolean procure(Blueprint newest) throws IOException {
        List<Artifact> missing =
                neededBy(newest).filter(artifact -> !shelf.has(artifact)).toList();
        if (!missing.isEmpty()) {
            // What an abandoned fetch has left may be taking up the room that this one needs.
            sweep();
            news = new News("", "", false);
            abandon = courier.fetch(missing, shelf, latest -> news = latest);
        }
        return missing.isEmpty();
    }

    boolean areUnderWay() {
        return !news.done();
    }

    /** What has come so far stays, in case the next revision wants it too. */
    void abandon() {
        abandon.run();
        news = NONE;
    }

    /** Follows "revision 7" in a sentence. */
    String progress() {
        return news.progress().isEmpty() ? "" : ": " + news.progress();
    }

    String trouble() {
        return news.trouble();
    }

    /** Does nothing until the newest subgraph has been read, since that may want any of the files. */
    void sweep() throws IOException {
        Blueprint newest = revisions.newestBlueprint();
        if (newest != null) {
            shelf.keepOnly(Stream.concat(
                            Stream.of(newest),
                            reconciler.revisionsInUse().stream().map(revisions::blueprint))
                    .flatMap(Downloads::neededBy)
                    .map(artifact -> requireNonNull(artifact.checksum()))
                    .collect(Collectors.toSet()));
        }
    }

    private static Stream<Artifact> neededBy(Blueprint blueprint) {
        Map<String, Artifact> byFile = new LinkedHashMap<>();
        Consumer<Artifact> consider = artifact -> {
            if (artifact.url() != null) {
                byFile.putIfAbsent(artifact.file(), artifact);
            }
        };
        for (Unit unit : blueprint.units().values()) {
            for (Step step : unit.steps()) {
                consider.accept(step.operation().primary());
                step.files().values().forEach(consider);
            }
        }
        return byFile.values().stream();
    }
}
