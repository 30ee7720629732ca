package dev.tutti.cli.print;

import dev.tutti.client.model.Diagram;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The languages that a diagram can be written in. Names are only ever labels, so none can be taken for syntax. */
public enum Drawing {
    MERMAID(
            "flowchart BT",
            "  subgraph a%d[\"%s\"]",
            "%s[\"%s<br>%s\"]",
            "  end",
            "  %s -->|\"%s\"| %s",
            "  %s -.->|\"%s\"| %s",
            "") {
        /** Labels are Markdown and HTML, in which punctuation is inert only within a word. */
        @Override
        String label(String name) {
            return name.isEmpty()
                    ? " "
                    : ACTIVE.matcher(Excerpt.visible(name))
                            .replaceAll(found -> "#" + found.group().codePointAt(0) + ";");
        }
    },
    DOT(
            "digraph {\n  rankdir=BT\n  node [shape=box]",
            "  subgraph cluster_%d {\n    label=\"%s\"",
            "%s [label=\"%s\\n%s\"]",
            "  }",
            "  %1$s -> %3$s [label=\"%2$s\"]",
            "  %1$s -> %3$s [label=\"%2$s\", style=dashed]",
            "}") {
        @Override
        String label(String name) {
            return Excerpt.visible(name)
                    .replace("\\", "\\\\")
                    .replace("\"", "\\\"")
                    .replace("&", "&amp;");
        }
    };

    private static final Pattern ACTIVE =
            Pattern.compile("[^\\p{L}\\p{N}._-]|(?<![\\p{L}\\p{N}])[._-]|[._-](?![\\p{L}\\p{N}])");

    private final String start;
    private final String agent;
    private final String node;
    private final String agentEnd;
    private final String edge;
    private final String crossing;
    private final String end;

    Drawing(String start, String agent, String node, String agentEnd, String edge, String crossing, String end) {
        this.start = start;
        this.agent = agent;
        this.node = node;
        this.agentEnd = agentEnd;
        this.edge = edge;
        this.crossing = crossing;
        this.end = end;
    }

    abstract String label(String name);

    public List<String> of(Diagram diagram) {
        List<String> lines = new ArrayList<>(List.of(start));
        Map<String, String> ids = new HashMap<>();
        diagram.boxes().forEach(box -> ids.put(box.name(), "n" + ids.size()));
        diagram.byAgent().forEach((name, boxes) -> {
            name.ifPresent(known -> lines.add(agent.formatted(lines.size(), label(known))));
            boxes.forEach(box -> lines.add((name.isPresent() ? "    " : "  ")
                    + node.formatted(ids.get(box.name()), label(box.name()), label(box.type()))));
            name.ifPresent(known -> lines.add(agentEnd));
        });
        diagram.arrows()
                .forEach(arrow -> lines.add((arrow.crossesAgents() ? crossing : edge)
                        .formatted(ids.get(arrow.source()), label(arrow.requirement()), ids.get(arrow.target()))));
        if (!end.isEmpty()) {
            lines.add(end);
        }
        return lines;
    }
}
