package dev.tutti.agent.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.planner.reconcile.Progress;
import dev.tutti.planner.reconcile.Stage;
import dev.tutti.planner.reconcile.UnitState;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class UnitChangesTest {
    private final UnitChanges changes = new UnitChanges();
    private final List<UnitChanges.Shortened> journal = new ArrayList<>();
    private final List<String> done = new ArrayList<>();
    private final Map<String, String> values = new TreeMap<>();
    private final Map<String, String> readings = new TreeMap<>();
    private long bytes;

    @Test
    void theJournalGrowsWithTheStepsAndNotWithTheirSquare() throws IOException {
        takeSteps(100);
        long forAHundred = bytes;
        takeSteps(900);

        assertThat(bytes).isLessThan(11 * forAHundred);
        assertThat(UnitChanges.restore(journal)).isEqualTo(now().units());
    }

    @Test
    void theLastSavedStateComesBackWhetherOrNotFailedWritesHaveLasted() throws IOException {
        var random = new Random(1);
        for (int turn = 0; turn < 1000; turn++) {
            Map<String, String> some = random.nextBoolean() ? values : readings;
            switch (random.nextInt(12)) {
                case 0 ->
                    done.subList(Math.max(0, done.size() - 4), done.size()).clear();
                case 1 -> some.remove("name " + random.nextInt(4));
                case 2, 3, 4 -> some.put("name " + random.nextInt(4), Integer.toString(random.nextInt(2)));
                default -> done.add("step " + turn);
            }
            switch (random.nextInt(12)) {
                case 0 -> changes.shorten(now());
                case 1 -> append(now());
                case 2 -> {
                    save(new Progress(null, List.of(), List.of("hub"), List.of(), Map.of(), List.of()));
                    assertThat(UnitChanges.restore(journal)).isEmpty();
                }
                default -> {
                    save(now());
                    assertThat(UnitChanges.restore(journal)).isEqualTo(now().units());
                }
            }
        }
    }

    @Test
    void aDamagedEntryLeavesTheStepsBeforeItAndNoGap() throws IOException {
        takeSteps(20);
        List<UnitState> sound = now().units();
        takeSteps(5);
        journal.remove(20);

        assertThat(UnitChanges.restore(journal)).isEqualTo(sound);
    }

    private void takeSteps(int steps) throws IOException {
        for (int step = 0; step < steps; step++) {
            readings.put("port of " + done.size(), "80");
            done.add("step " + done.size());
            save(now());
        }
    }

    private Progress now() {
        var hub = new UnitState(
                "hub", 1, Stage.DOWN, List.copyOf(done), Map.copyOf(values), Map.copyOf(readings), false, "", null);
        return Progress.merge(List.of()).withUnits(List.of(hub));
    }

    private void save(Progress progress) throws IOException {
        append(progress);
        changes.saved(progress);
    }

    private void append(Progress progress) throws IOException {
        UnitChanges.Shortened written = changes.shorten(progress);
        byte[] json = Json.write(new Entry(
                "", List.of(), written.progress(), written.continued(), Map.of(), Map.of(), Map.of(), List.of()));
        bytes += json.length;
        Entry read = Json.read(Entry.class, json);
        journal.add(new UnitChanges.Shortened(read.progress(), read.continued()));
    }
}
