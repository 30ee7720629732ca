package dev.tutti.tosca.model;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** All the problems that one run found. The message has one on each line. */
public final class InvalidModelException extends Exception {
    private final transient List<Problem> problems;

    public InvalidModelException(List<Problem> problems) {
        super(problems.stream().map(Problem::toString).collect(joining("\n")));
        this.problems = List.copyOf(problems);
    }

    public List<Problem> problems() {
        return problems;
    }
}
