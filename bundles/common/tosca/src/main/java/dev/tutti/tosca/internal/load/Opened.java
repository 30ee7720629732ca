package dev.tutti.tosca.internal.load;

import java.util.SortedSet;
import java.util.TreeSet;

/** The files that reading has used, of those that one entry file leads to. They are what a package must hold. */
public final class Opened {
    private final SortedSet<String> paths = new TreeSet<>();

    void add(String path) {
        paths.add(path);
    }

    public SortedSet<String> paths() {
        return new TreeSet<>(paths);
    }
}
