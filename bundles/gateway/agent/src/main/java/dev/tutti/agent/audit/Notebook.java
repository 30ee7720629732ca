package dev.tutti.agent.audit;

import dev.tutti.protocol.document.Event;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The events that belong to one journal. They go to disk with its entries, and stay there until they are signed. */
public final class Notebook {
    /** Appends an entry with these events to the journal. */
    public interface Append {
        void with(List<Noted> events) throws IOException;
    }

    private final Trail trail;
    private final String owner;
    private final List<Event> unsaved = new ArrayList<>();
    private final Deque<Noted> saved = new ArrayDeque<>();

    /** The owner is the organisation whose affair it is, and which gets a chain of its own if it is another. */
    public Notebook(Trail trail, String owner) {
        this.trail = trail;
        this.owner = owner;
    }

    public void add(Event event) {
        unsaved.add(event);
    }

    public boolean hasNews() {
        return !unsaved.isEmpty();
    }

    public void discardNews() {
        unsaved.clear();
    }

    public void save(Append append) throws IOException {
        List<Noted> events = unsaved.stream().map(trail::number).toList();
        append.with(events);
        unsaved.clear();
        take(events);
    }

    /** Takes events that the journal holds. */
    public void take(List<Noted> events) {
        events.forEach(each -> trail.add(owner, each));
        saved.addAll(events);
        dropSigned();
    }

    /** What a compacted journal must still hold. */
    public List<Noted> unsigned() {
        dropSigned();
        return List.copyOf(saved);
    }

    private void dropSigned() {
        while (!saved.isEmpty() && !trail.isWaiting(saved.element())) {
            saved.remove();
        }
    }
}
