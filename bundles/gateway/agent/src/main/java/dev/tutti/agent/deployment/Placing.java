package dev.tutti.agent.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.agent.placement.Lots;
import dev.tutti.agent.placement.Sounding;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Settings;
import dev.tutti.planner.bid.Award;
import dev.tutti.planner.bid.Quote;
import dev.tutti.planner.bid.Showing;
import dev.tutti.planner.reconcile.Reconciler;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.ConditionalGroup;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.document.Head;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Joins a deployment to its {@link Lots}, which are not loaded until a revision has any. As a gate, it lets a revision
 * through once its needs are reserved, and they stay so while a later gate holds it.
 */
final class Placing implements Gate {
    private final Platform platform;
    private final Uplink uplink;
    private final DeploymentId id;
    private final Path folder;
    private final Reconciler reconciler;
    private final Predicate<ConditionalGroup> matches;
    private Map<String, Showing> told = Map.of();
    private boolean toldFigures;
    private boolean hasTold;
    private @Nullable Lots lots;
    private @Nullable Quote refusal;

    Placing(
            Platform platform,
            Uplink uplink,
            DeploymentId id,
            Path folder,
            Memory memory,
            Predicate<ConditionalGroup> matches) {
        this.matches = matches;
        this.platform = platform;
        this.uplink = uplink;
        this.id = id;
        this.folder = folder;
        reconciler = memory.reconciler();
        if (Files.exists(folder.resolve(Lots.FILE))) {
            lots();
        }
    }

    private Lots lots() {
        lots = lots != null ? lots : new Lots(platform, uplink, id, folder, reconciler);
        return lots;
    }

    boolean isInUse() {
        return lots != null;
    }

    void connected() {
        if (lots != null) {
            lots.connected();
        }
    }

    /** From a sibling or a peer. */
    void hear(Letter letter) throws IOException {
        if (!Sounding.answer(letter, uplink) && lots != null) {
            lots.hear(letter);
        }
    }

    @Override
    public @Nullable Hold hold(Head head, Blueprint blueprint, long now) {
        Quote fresh = blueprint.lots().isEmpty() ? null : lots().prepare(blueprint, matches);
        refusal = fresh == null ? null : fresh.unlessLike(refusal);
        return refusal == null
                ? null
                : new Hold(
                        "room, since it has " + (ownerSeesFigures() ? refusal : refusal.withoutFigures()).describe(),
                        now + Lots.LOOK_AGAIN_AFTER);
    }

    boolean isBidding() {
        return lots != null && lots.isBidding();
    }

    /** Returns when it next has something to do. For {@code standing}, see {@link Timing#standing}. */
    long turn(long standing, long now, Reports reports, Witness witness) {
        Blueprint target = reconciler.target();
        if (lots == null && target.lots().isEmpty()) {
            return Platform.NEVER;
        }
        long due = lots().turn(target, standing, now);
        Map<String, Showing> showings = new HashMap<>();
        lots().stakes().forEach((lot, stake) -> {
            Showing showing = lots().showing(lot, stake);
            showings.put(lot.name(), showing);
            Showing before = told.get(lot.name());
            boolean holds = showing.part() == Showing.Part.HOLDS;
            boolean held = before != null ? before.part() == Showing.Part.HOLDS : !hasTold && holds;
            Award award = stake.award();
            if (award != null && held != holds) {
                witness.placed(lot.name(), holds, award);
            }
        });
        tell(showings, reports);
        return due;
    }

    private void tell(Map<String, Showing> showings, Reports reports) {
        hasTold = true;
        boolean figures = ownerSeesFigures();
        if (!showings.equals(told) || figures != toldFigures) {
            told.keySet().stream()
                    .filter(name -> !showings.containsKey(name))
                    .forEach(name -> reports.note(Showing.FACT + name, "", 0));
            showings.forEach((name, showing) -> reports.confide(
                    Showing.FACT + name, json(showing), json(figures ? showing : showing.withoutFigures())));
            told = showings;
            toldFigures = figures;
        }
    }

    /** A price tells of the gateway's load, and a refusal of its size. */
    private boolean ownerSeesFigures() {
        return platform.settings().get().grants(uplink.self().address(), id.owner(), Settings.Privilege.FACTS);
    }

    private static String json(Showing showing) {
        return new String(Json.write(showing), UTF_8);
    }
}
