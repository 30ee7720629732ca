package dev.tutti.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Makes random models, and random changes to them. */
final class Editor {
    private static final List<String> TYPES = List.of("Part", "Part", "Other", "Checked");

    private final World world;
    private final List<String> agents;
    private final int number;
    private final Edition parent;
    private final List<Part> parts = new ArrayList<>();
    private int added;

    /** With no parent, the model begins empty. */
    Editor(World world, List<String> agents, int number, Edition parent) {
        this.world = world;
        this.agents = agents;
        this.number = number;
        this.parent = parent;
        if (parent != null) {
            parent.parts().forEach(part -> parts.add(mended(part).named(part.name(), null)));
        }
    }

    private static Part mended(Part part) {
        return part.valued(
                part.image().replace(Edition.BAD, "ok"), part.setting().replace(Edition.BAD, "ok"));
    }

    /** Whatever made an operation fail in the parent has been mended. */
    Edition edition() {
        return new Edition(number, parent, List.copyOf(parts));
    }

    Editor edit(boolean mayBreak) {
        if (parts.isEmpty()) {
            IntStream.range(0, world.random.nextInt(2, 7)).forEach(any -> add());
            return this;
        }
        for (int edits = world.random.nextInt(1, 4); edits > 0; edits--) {
            int at = world.random.nextInt(parts.size());
            Part part = parts.get(at);
            String value = (mayBreak && world.chance(0.3) ? Edition.BAD : "v") + number;
            switch (world.random.nextInt(10)) {
                case 0, 1 -> parts.set(at, part.valued(value, part.setting()));
                case 2, 3 -> parts.set(at, part.valued(part.image(), value));
                case 4 -> add();
                case 5 -> remove(part);
                case 6 -> rename(part);
                case 7 -> parts.set(at, wire(part, at));
                case 8 -> parts.set(at, part.reborn(number, part.agent(), world.pick(TYPES), part.host()));
                default -> parts.set(at, part.reborn(number, world.pick(agents), part.type(), null));
            }
        }
        settleIdentities();
        return this;
    }

    private void add() {
        String name = "n" + number + (char) ('a' + added++);
        Part host = !parts.isEmpty() && world.chance(0.25) ? world.pick(parts) : null;
        String agent = host == null ? world.pick(agents) : host.agent();
        var part = new Part(
                name,
                null,
                name + "." + number,
                agent,
                world.pick(TYPES),
                "v",
                "v",
                host == null ? null : host.name(),
                Map.of(),
                null);
        parts.add(wire(part, parts.size()));
    }

    private Part wire(Part part, int at) {
        Map<String, String> needs = new TreeMap<>();
        for (Part earlier : parts.subList(0, at)) {
            if (world.chance(0.4) && !earlier.name().equals(part.host())) {
                needs.put(earlier.name(), world.chance(0.3) ? "Linked" : "Plain");
            }
        }
        return part.wired(
                part.host(),
                needs,
                at > 0 && world.chance(0.5) ? world.pick(parts.subList(0, at)).name() : null);
    }

    private void remove(Part gone) {
        if (parts.size() > 1) {
            parts.remove(gone);
            redirect(gone.name(), null);
        }
    }

    private void rename(Part part) {
        if (part.formerName() == null
                && parent.parts().stream().anyMatch(old -> old.name().equals(part.name()))) {
            String name = part.family() + "r" + number;
            parts.set(parts.indexOf(part), part.named(name, part.name()));
            redirect(part.name(), name);
        }
    }

    private void redirect(String from, String to) {
        parts.replaceAll(part -> {
            Map<String, String> needs = new TreeMap<>(part.needs());
            String type = needs.remove(from);
            if (type != null && to != null) {
                needs.put(to, type);
            }
            return part.wired(
                    from.equals(part.host()) ? to : part.host(), needs, from.equals(part.reads()) ? to : part.reads());
        });
    }

    /** Guests follow their hosts. A part is a new one unless it has had this type, host and agent before. */
    private void settleIdentities() {
        for (int at = 0; at < parts.size(); at++) {
            Part part = parts.get(at);
            Part host = part.host() == null ? null : edition().named(part.host());
            Part placed = part.reborn(number, host == null ? part.agent() : host.agent(), part.type(), part.host());
            parts.set(at, placed.reborn(birthOf(placed, host), placed.agent(), placed.type(), placed.host()));
        }
    }

    private int birthOf(Part part, Part host) {
        for (Edition then = parent; then != null; then = then.parent()) {
            for (Part old : then.parts()) {
                if (old.family().equals(part.family())
                        && old.agent().equals(part.agent())
                        && old.type().equals(part.type())
                        && Objects.equals(
                                old.host() == null
                                        ? null
                                        : then.named(old.host()).who(),
                                host == null ? null : host.who())) {
                    return Integer.parseInt(old.who().substring(old.who().indexOf('.') + 1));
                }
            }
        }
        return number;
    }
}
