package dev.tutti.tosca.internal.yaml;

import dev.tutti.tosca.model.Position;
import org.jspecify.annotations.Nullable;

/** One text. It is data until its own version key has been read and says otherwise. */
public final class Source {
    private final String name;
    private final Problems problems;
    private Grammar grammar = Grammar.DATA;
    private boolean meantAsTosca;
    private @Nullable String quotable;

    public Source(String name, Problems problems) {
        this.name = name;
        this.problems = problems;
    }

    /** Lets problems quote its lines, if it does look like TOSCA. Any other text may be full of secrets. */
    public void expectTosca() {
        meantAsTosca = true;
    }

    void holds(String text) {
        quotable = meantAsTosca && text.contains("tosca_def") ? text : null;
    }

    boolean isQuotable() {
        return quotable != null;
    }

    public Position position(int line, int column) {
        return new Position(name, line, column, quotable);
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
