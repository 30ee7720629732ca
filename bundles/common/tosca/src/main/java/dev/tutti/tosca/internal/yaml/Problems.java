package dev.tutti.tosca.internal.yaml;

import static java.util.stream.Collectors.joining;

import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Problem;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gathers the problems of one run. One that many templates inherit from their type is told once. */
public final class Problems {
    private static final int LISTED = 20;

    /** Kept here, since this is the one thing that all the files of a run share. */
    final Allowance allowance = new Allowance();

    private final Set<Problem> found = new LinkedHashSet<>();
    private final Set<Problem> obstacles = new LinkedHashSet<>();
    private boolean cutShort;

    public void add(Position position, String message) {
        if (!cutShort) {
            found.add(new Problem(position, message));
        }
        // All that follows would only be about what was not read.
        cutShort = allowance.isSpent();
    }

    /** Notes something that is valid TOSCA, and yet keeps the model from being deployed. */
    public void addObstacle(Position position, String message) {
        obstacles.add(new Problem(position, message));
    }

    /** Those found so far, which are then forgotten. */
    public List<Problem> drain() {
        List<Problem> drained = List.copyOf(found);
        found.clear();
        return drained;
    }

    public List<Problem> obstacles() {
        return List.copyOf(obstacles);
    }

    /** A value for a message about it, which may end up in a log. */
    public static String unlessSecret(String name, String value) {
        return name.matches("(?is).*(password|secret|token|key)(\\[\\d+])?") ? "***" : value;
    }

    public void throwIfAny() throws InvalidModelException {
        if (!found.isEmpty()) {
            Comparator<Position> order = Comparator.comparing(Position::file)
                    .thenComparingInt(Position::line)
                    .thenComparingInt(Position::column);
            throw new InvalidModelException(found.stream()
                    .sorted(Comparator.comparing(Problem::position, order))
                    .toList());
        }
    }

    /** The end of a message about an unknown name: the one that was probably meant, or else those that there are. */
    public static String choices(String wrong, Collection<String> known) {
        return nearestOr(wrong, known, choices(known));
    }

    /** The end of a message about an unknown name: the one that was probably meant, or else the advice. */
    public static String nearestOr(String wrong, Collection<String> known, String advice) {
        String meant = Nearest.to(wrong, known);
        return meant == null ? advice : "did you mean " + meant + "?";
    }

    /** The end of a message about something that is missing or does not fit, and so is no slip of the pen. */
    public static String choices(Collection<String> known) {
        if (known.isEmpty()) {
            return "there are none, so declare it or remove this";
        }
        return known.stream().limit(LISTED).collect(joining(", ", "use one of ", known.size() > LISTED ? ", ..." : ""));
    }
}
