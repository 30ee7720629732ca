package dev.tutti.server.layout;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.model.Diagram;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.elk.alg.layered.options.GreedySwitchType;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.WrappingStrategy;
import org.eclipse.elk.core.RecursiveGraphLayoutEngine;
import org.eclipse.elk.core.math.ElkPadding;
import org.eclipse.elk.core.math.KVector;
import org.eclipse.elk.core.options.BoxLayouterOptions;
import org.eclipse.elk.core.options.CoreOptions;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.options.HierarchyHandling;
import org.eclipse.elk.core.util.ElkUtil;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.util.ElkGraphUtil;
import org.jspecify.annotations.Nullable;

/** One attempt of the Eclipse Layout Kernel at a diagram. */
final class Arrangement {
    private static final int CARD_HEIGHT = 56;
    private static final int NARROWEST_CARD = 152;
    private static final int WIDEST_CARD = 300;
    private static final int PER_LETTER = 8;
    private static final int BESIDE_NAME = 64;
    private static final double SCREEN_SHAPE = 1.7;

    /** How much of a diagram's relationships is drawn. */
    enum Detail {
        ALL,
        BY_AGENT,
        NONE
    }

    private final Diagram diagram;
    private final Detail detail;
    private final ElkNode root = ElkGraphUtil.createGraph();
    private final Map<String, ElkNode> frames = new LinkedHashMap<>();
    private final Map<String, ElkNode> cards = new HashMap<>();
    private final Map<ElkEdge, Diagram.Arrow> wires = new LinkedHashMap<>();

    Arrangement(Diagram diagram, Detail detail) {
        this.diagram = diagram;
        this.detail = detail;
        configure(root, new ElkPadding(24), 36);
        if (detail == Detail.ALL) {
            root.setProperty(CoreOptions.HIERARCHY_HANDLING, HierarchyHandling.INCLUDE_CHILDREN);
        }
        diagram.boxes().forEach(this::add);
        Set<List<ElkNode>> joined = new HashSet<>();
        for (Diagram.Arrow arrow : detail == Detail.NONE ? List.<Diagram.Arrow>of() : diagram.arrows()) {
            add(arrow, joined);
        }
    }

    private void configure(ElkNode parent, ElkPadding padding, double spacing) {
        parent.setProperty(
                CoreOptions.ALGORITHM,
                detail == Detail.NONE ? BoxLayouterOptions.ALGORITHM_ID : LayeredOptions.ALGORITHM_ID);
        parent.setProperty(CoreOptions.DIRECTION, Direction.RIGHT);
        parent.setProperty(CoreOptions.PADDING, padding);
        parent.setProperty(CoreOptions.ASPECT_RATIO, SCREEN_SHAPE);
        parent.setProperty(CoreOptions.SPACING_NODE_NODE, spacing);
        parent.setProperty(LayeredOptions.SPACING_NODE_NODE_BETWEEN_LAYERS, 36.0);
        parent.setProperty(LayeredOptions.SPACING_EDGE_NODE_BETWEEN_LAYERS, 18.0);
        if (detail == Detail.BY_AGENT) {
            parent.setProperty(LayeredOptions.THOROUGHNESS, 1);
            parent.setProperty(LayeredOptions.CROSSING_MINIMIZATION_GREEDY_SWITCH_TYPE, GreedySwitchType.OFF);
            parent.setProperty(LayeredOptions.WRAPPING_STRATEGY, WrappingStrategy.SINGLE_EDGE);
        }
    }

    private void add(Diagram.Box box) {
        ElkNode card = ElkGraphUtil.createNode(box.agent()
                .map(agent -> frames.computeIfAbsent(agent, any -> frame()))
                .orElse(root));
        // A frame is as wide as its cards, and needs room for its title.
        int letters = Math.max(box.name().length(), box.agent().orElse("").length() - 7);
        card.setDimensions(
                Math.max(NARROWEST_CARD, Math.min(WIDEST_CARD, BESIDE_NAME + PER_LETTER * letters)), CARD_HEIGHT);
        cards.put(box.name(), card);
    }

    private ElkNode frame() {
        ElkNode frame = ElkGraphUtil.createNode(root);
        configure(frame, new ElkPadding(58, 18, 18, 18), 18);
        return frame;
    }

    private void add(Diagram.Arrow arrow, Set<List<ElkNode>> joined) {
        ElkNode source = requireNonNull(cards.get(arrow.source()));
        ElkNode target = requireNonNull(cards.get(arrow.target()));
        if (detail == Detail.ALL || !arrow.crossesAgents()) {
            wires.put(ElkGraphUtil.createSimpleEdge(source, target), arrow);
        } else if (joined.add(List.of(outermost(source), outermost(target)))) {
            wires.put(
                    ElkGraphUtil.createSimpleEdge(outermost(source), outermost(target)),
                    new Diagram.Arrow("", "", "", true));
        }
    }

    private ElkNode outermost(ElkNode card) {
        return card.getParent().equals(root) ? card : card.getParent();
    }

    /** Null if it takes longer than that. */
    @Nullable
    Layout within(Duration patience) {
        long until = System.nanoTime() + patience.toNanos();
        var watch = new NullElkProgressMonitor() {
            @Override
            public boolean isCanceled() {
                return System.nanoTime() - until > 0;
            }
        };
        new RecursiveGraphLayoutEngine().layout(root, watch);
        return watch.isCanceled() ? null : layout();
    }

    private Layout layout() {
        return new Layout(
                (int) root.getWidth(),
                (int) root.getHeight(),
                detail != Detail.ALL,
                frames.entrySet().stream()
                        .map(frame -> new Layout.Frame(frame.getKey(), placeOf(frame.getValue())))
                        .toList(),
                diagram.boxes().stream()
                        .map(box -> new Layout.Card(
                                box.name(),
                                box.type(),
                                box.agent().orElse(null),
                                placeOf(requireNonNull(cards.get(box.name())))))
                        .toList(),
                wires.entrySet().stream()
                        .map(wire -> wireOf(wire.getValue(), wire.getKey()))
                        .toList());
    }

    private static Layout.Place placeOf(ElkNode node) {
        KVector corner = ElkUtil.absolutePosition(node);
        return new Layout.Place((int) corner.x, (int) corner.y, (int) node.getWidth(), (int) node.getHeight());
    }

    private static Layout.Wire wireOf(Diagram.Arrow arrow, ElkEdge edge) {
        KVector origin = ElkUtil.absolutePosition(edge.getContainingNode());
        List<List<Integer>> points = new ArrayList<>();
        edge.getSections()
                .forEach(section -> ElkUtil.createVectorChain(section)
                        .forEach(point -> points.add(List.of((int) (origin.x + point.x), (int) (origin.y + point.y)))));
        return new Layout.Wire(arrow.source(), arrow.target(), arrow.requirement(), arrow.crossesAgents(), points);
    }
}
