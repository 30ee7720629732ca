package dev.tutti.client.sites;

import dev.tutti.protocol.document.Row;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that are to be on the broker.
 *
 * @param stable those of the revision that late and new instances run under a rollout, if there is one
 */
public record Handout(Tables newest, Tables stable) {
    public static final Handout NONE = new Handout(Tables.NONE, Tables.NONE);

    /** One row at its place. */
    record Copy(String agent, Row.Slot slot, Row row) {}

    Stream<Copy> copies() {
        return Stream.of(newest, stable)
                .flatMap(tables -> tables.byAgent().entrySet().stream())
                .flatMap(table -> table.getValue().rows().keySet().stream().map(name -> new Site(table.getKey(), name)))
                .distinct()
                .flatMap(this::copiesFor);
    }

    Stream<Copy> copiesFor(Site site) {
        return Stream.of(Row.Slot.values())
                .flatMap(slot -> Stream.ofNullable(rowIn(slot, site)).map(row -> new Copy(site.agent(), slot, row)));
    }

    /** What it has at the place of another's. */
    @Nullable
    Row inPlaceOf(Copy copy) {
        return rowIn(copy.slot(), new Site(copy.agent(), copy.row().instance()));
    }

    private @Nullable Row rowIn(Row.Slot slot, Site site) {
        Row latest = newest.of(site.agent()).rows().get(site.name());
        Row earlier = stable.of(site.agent()).rows().get(site.name());
        return slot == Row.Slot.NEWEST ? latest : earlier == null || earlier.equals(latest) ? null : earlier;
    }
}
