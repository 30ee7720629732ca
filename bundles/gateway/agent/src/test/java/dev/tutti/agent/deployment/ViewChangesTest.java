package dev.tutti.agent.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.planner.reconcile.PeerView;
import dev.tutti.planner.reconcile.Progress;
import dev.tutti.planner.reconcile.Signal;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ViewChangesTest {
    private final ViewChanges changes = new ViewChanges();
    private final List<ViewChanges.Shortened> journal = new ArrayList<>();
    private final Map<String, Signal> signals = new TreeMap<>();

    @Test
    void theJournalGrowsWithTheSignalsAndNotWithTheirSquare() throws IOException {
        for (int node = 0; node < 500; node++) {
            signals.put("up " + node, new Signal(1, ""));
            save(heard());
        }

        int written = journal.stream()
                .mapToInt(entry -> entry.progress().peers().get(0).signals().size())
                .sum();
        assertThat(written).isBetween(500, 520);
        assertThat(ViewChanges.restore(journal)).isEqualTo(heard().peers());
    }

    @Test
    void theLastSavedViewComesBackWhetherOrNotFailedWritesHaveLasted() throws IOException {
        var random = new Random(1);
        for (int report = 0; report < 500; report++) {
            String name = "value " + random.nextInt(8);
            if (random.nextInt(3) == 0) {
                signals.remove(name);
            } else {
                signals.put(name, new Signal(1, Integer.toString(random.nextInt(2))));
            }
            switch (random.nextInt(6)) {
                case 0 -> changes.shorten(heard());
                case 1 -> append(heard());
                default -> {
                    save(heard());
                    assertThat(ViewChanges.restore(journal)).isEqualTo(heard().peers());
                }
            }
        }
    }

    private Progress heard() {
        return Progress.merge(List.of()).having(List.of(new PeerView("b/1@acme", "b", 1, new TreeMap<>(signals))));
    }

    private void save(Progress progress) throws IOException {
        append(progress);
        changes.saved(progress);
    }

    private void append(Progress progress) throws IOException {
        ViewChanges.Shortened written = changes.shorten(progress);
        var entry = new Entry(
                "", List.of(), written.progress(), Map.of(), written.withdrawn(), Map.of(), Map.of(), List.of());
        Entry read = Json.read(Entry.class, Json.write(entry));
        journal.add(new ViewChanges.Shortened(read.progress(), read.withdrawn()));
    }
}
