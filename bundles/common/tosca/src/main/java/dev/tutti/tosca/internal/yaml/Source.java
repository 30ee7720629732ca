package dev.tutti.tosca.internal.yaml;

import dev.tutti.tosca.model.Position;

/** One text. It is data until its own version key has been read and says otherwise. */
public final class Source {
    private final String name;
    private final Problems problems;
    private Grammar grammar = Grammar.DATA;

    public Source(String name, Problems problems) {
        this.name = name;
        this.problems = problems;
    }

    public Position position(int line, int column) {
        return new Position(name, line, column);
    }

    public Problems problems() {
        return problems;
    }

    public Grammar grammar() {
        return grammar;
    }

    public void readAs(Grammar declared) {
        grammar = declared;
    }
}
