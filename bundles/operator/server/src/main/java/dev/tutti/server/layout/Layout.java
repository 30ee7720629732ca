package dev.tutti.server.layout;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the parts of a diagram go, in pixels from its top left corner.
 *
 * @param simplified whether relationships between agents are drawn once for each pair of agents, and others may be left out
 */
public record Layout(
        int width, int height, boolean simplified, List<Frame> frames, List<Card> cards, List<Wire> wires) {

    /** A rectangle. */
    public record Place(int x, int y, int width, int height) {}

    /** Around an agent's nodes. */
    public record Frame(String agent, Place place) {}

    /** A node. */
    public record Card(String name, String type, @Nullable String agent, Place place) {}

    /** A relationship, through these points; it has no label where it stands for all from one agent to another. */
    public record Wire(String source, String target, String label, boolean crossesAgents, List<List<Integer>> points) {}
}
