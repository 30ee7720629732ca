package dev.tutti.server.layout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.model.Diagram;
import java.awt.Rectangle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

public class LayoutsTest {

    /** Each node needs one of the {@code reach} before it. */
    public static Diagram diagram(int nodes, int agents, int reach, long seed) {
        var random = new Random(seed);
        List<Diagram.Box> boxes = new ArrayList<>();
        List<Diagram.Arrow> arrows = new ArrayList<>();
        for (int i = 0; i < nodes; i++) {
            boxes.add(new Diagram.Box(
                    "n" + i, "Part", i == 3 ? Optional.empty() : Optional.of("a" + i * agents / nodes)));
            if (i > 0) {
                Diagram.Box target = boxes.get(i - 1 - random.nextInt(Math.min(i, reach)));
                arrows.add(new Diagram.Arrow(
                        "n" + i,
                        "peer",
                        target.name(),
                        !target.agent().equals(boxes.get(i).agent())));
            }
        }
        return new Diagram(boxes, arrows, List.of());
    }

    @Test
    void nodesLieApartWithinTheirAgentsAndWiresJoinThem() {
        for (Diagram diagram : List.of(
                diagram(0, 1, 1, 0),
                diagram(12, 3, 5, 1),
                diagram(60, 7, 60, 2),
                diagram(200, 3, 1, 3),
                diagram(300, 10, 20, 4))) {
            Layout layout = Layouts.of(diagram);
            assertThat(layout.cards()).hasSameSizeAs(diagram.boxes());
            assertThat(layout.simplified()).isEqualTo(diagram.boxes().size() > 60);
            for (Layout.Card card : layout.cards()) {
                Rectangle own = around(card.place(), 0);
                assertThat(layout.cards())
                        .filteredOn(other -> own.intersects(around(other.place(), 0)))
                        .containsExactly(card);
                assertThat(layout.frames().stream()
                                .filter(frame -> around(frame.place(), 0).contains(own))
                                .map(Layout.Frame::agent))
                        .containsExactlyElementsOf(
                                Optional.ofNullable(card.agent()).stream().toList());
                assertThat(layout.wires())
                        .filteredOn(wire -> wire.source().equals(card.name()))
                        .allMatch(wire -> around(card.place(), 2)
                                .contains(
                                        wire.points().get(0).get(0),
                                        wire.points().get(0).get(1)));
            }
            assertThat(layout.wires())
                    .filteredOn(wire -> !wire.crossesAgents())
                    .hasSameSizeAs(diagram.arrows().stream()
                            .filter(arrow -> !arrow.crossesAgents())
                            .toList());
        }
    }

    @Test
    void aTangleIsDrawnWithoutItsWires() {
        Diagram one = diagram(100, 4, 50, 5);
        var arrows = Collections.nCopies(60, one.arrows()).stream()
                .flatMap(List::stream)
                .toList();
        Layout layout = Layouts.of(new Diagram(one.boxes(), arrows, List.of()));
        assertThat(layout.wires()).isEmpty();
        assertThat(layout.cards().stream().map(Layout.Card::place)).hasSize(100).doesNotHaveDuplicates();
    }

    @Test
    void theLongestWiresAreLeftOutBeforeTheyCostTheSquareOfTheNodes() {
        Diagram chain = diagram(1_000, 1, 1, 6);
        List<Diagram.Arrow> arrows = new ArrayList<>(chain.arrows());
        for (int node = 6; node < 1_000; node++) {
            arrows.add(new Diagram.Arrow("n" + node, "base", "n4", false));
        }

        List<Layout.Wire> wires =
                Layouts.of(new Diagram(chain.boxes(), arrows, List.of())).wires();

        assertThat(wires).filteredOn(wire -> wire.label().equals("peer")).hasSize(997);
        assertThat(wires)
                .filteredOn(wire -> wire.label().equals("base"))
                .hasSize(199)
                .anyMatch(wire -> wire.source().equals("n6"));
    }

    private static Rectangle around(Layout.Place place, int margin) {
        return new Rectangle(
                place.x() - margin, place.y() - margin, place.width() + 2 * margin, place.height() + 2 * margin);
    }
}
