package dev.tutti.tosca.model;

/** A place in a model's text. Lines and columns count from 1. */
public record Position(String file, int line, int column) {
    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
