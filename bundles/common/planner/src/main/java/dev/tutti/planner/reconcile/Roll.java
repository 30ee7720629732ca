package dev.tutti.planner.reconcile;

import dev.tutti.planner.unit.Phase;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The instances that one link has been told of, and the batches that it has yet to be told. */
final class Roll {
    private final SortedMap<String, Member> members = new TreeMap<>();
    private final Deque<Batch> agenda = new ArrayDeque<>();
    private final Consumer<Member> journal;
    private List<?> basis = List.of();

    Roll(Consumer<Member> journal) {
        this.journal = journal;
    }

    /** By instance. */
    SortedMap<String, Member> members() {
        return members;
    }

    void put(Member member) {
        Member before = member.standing() == Member.Standing.REMOVED
                ? members.remove(member.instance())
                : members.put(member.instance(), member);
        if (!member.equals(before)) {
            journal.accept(member);
        }
    }

    /** The agenda is drawn up anew only when it is used up, or what it rests on has changed. */
    @Nullable
    Batch next(List<?> current, Supplier<List<Batch>> batches) {
        if (!basis.equals(current)) {
            basis = current;
            agenda.clear();
            agenda.addAll(batches.get());
        }
        return agenda.peek();
    }

    /** On disk before the operation runs. */
    void begin(Batch batch) {
        agenda.poll();
        if (agenda.isEmpty()) {
            basis = List.of();
        }
        if (batch.phase() != Phase.CHANGE) {
            doubt(batch);
        }
    }

    void doubt(Batch batch) {
        batch.members()
                .forEach(
                        each -> put((batch.phase() == Phase.CHANGE ? members.getOrDefault(each.instance(), each) : each)
                                .as(Member.Standing.UNSURE)));
    }

    void settle(Batch batch) {
        Member.Standing standing = batch.phase() == Phase.STOP ? Member.Standing.REMOVED : Member.Standing.ADDED;
        batch.members().forEach(each -> put(each.as(standing)));
    }

    void clear() {
        settle(new Batch(Phase.STOP, List.copyOf(members.values()), false));
        basis = List.of();
    }

    /** Those that there are once a batch has been seen to. */
    SortedMap<String, Member> after(Batch batch) {
        SortedMap<String, Member> present = new TreeMap<>(members);
        present.values().removeIf(each -> !each.isAdded());
        for (Member each : batch.members()) {
            present.compute(each.instance(), (name, any) -> batch.phase() == Phase.STOP ? null : each);
        }
        return present;
    }
}
