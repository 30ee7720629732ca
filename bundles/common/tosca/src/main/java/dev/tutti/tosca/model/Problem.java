package dev.tutti.tosca.model;

/** What is wrong at one place in a model, and how to mend it. */
public record Problem(Position position, String message) {
    @Override
    public String toString() {
        return position + ": " + message;
    }
}
