package dev.tutti.launcher;

import dev.tutti.launcher.host.Runtimes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One runtime's part in one life.
 *
 * @param handOver ends that life, so that another may begin
 */
record Tenure(Site site, Layout runtime, Terms terms, Trial trial, Runnable handOver) implements Runtimes {
    enum Terms {
        SETTLED,
        /** On trial in the JVM of the runtime before it. */
        IN_PLACE,
        /** On trial in a process that {@code bin/slots} waits for. */
        APART
    }

    @Override
    public String slot() {
        return site.slotOf(runtime);
    }

    @Override
    public String version() {
        return runtime.version();
    }

    @Override
    public void stage(String slot, Path files, Map<String, Long> dates) throws IOException {
        site.slots().stage(slot, files, dates);
    }

    @Override
    public void tryOut(String slot) throws IOException {
        point(Slots.NEXT, slot);
        handOver.run();
    }

    @Override
    public boolean isOnTrial() {
        return terms != Terms.SETTLED && !trial.isPassed();
    }

    @Override
    public boolean keep() throws IOException {
        if (isOnTrial()) {
            trial.pass(() -> site.slots().rename(Slots.TRYING, Slots.CURRENT));
            return terms == Terms.APART;
        } else if (!slot().equals(Objects.requireNonNullElse(site.slots().namedBy(Slots.CURRENT), FACTORY))) {
            // The factory runtime has been running in the place of one that no longer starts.
            point(Slots.CURRENT, slot());
        }
        return false;
    }

    private void point(String file, String slot) throws IOException {
        site.slots()
                .point(
                        file,
                        slot,
                        site.runtimeIn(slot).version(),
                        site.factory().version());
    }

    @Override
    public boolean isStandingIn() throws IOException {
        String current = site.slots().namedBy(Slots.CURRENT);
        return slot().equals(FACTORY)
                && !isOnTrial()
                && current != null
                && !current.equals(FACTORY)
                && Files.exists(site.runtimeIn(current).root().resolve("bin/tutti-agent"))
                && site.supervisor().outlastsACrash();
    }

    @Override
    public void makeWay() {
        handOver.run();
    }

    @Override
    public @Nullable String takeFailureOf(String slot) throws IOException {
        return site.slots().takeFailureOf(slot);
    }

    @Override
    public void sweep() throws IOException {
        // A JVM opens some of its files late.
        site.slots()
                .keepOnly(new HashSet<>(List.of(
                        slot(), site.slotOf(site.booted()), site.supervisor().slot())));
    }
}
