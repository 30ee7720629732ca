package dev.tutti.tosca.model;

/** A function or conversion cannot be applied to the values that it got. */
public final class EvaluationException extends RuntimeException {
    public EvaluationException(String message) {
        super(message);
    }
}
