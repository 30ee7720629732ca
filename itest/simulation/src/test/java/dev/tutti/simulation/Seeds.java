package dev.tutti.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Runs the seeds from a first to a last, on every core. Given only one, it prints all that happens. */
public final class Seeds {
    private static final int BATCH = 1000;

    private Seeds() {}

    public static void main(String[] arguments) {
        long first = Long.parseLong(arguments[0]);
        if (arguments.length == 1) {
            replay(first);
            return;
        }
        long last = Long.parseLong(arguments[1]);
        int failed = broken(first, last).size();
        System.out.println((last - first + 1 - failed) + " passed, " + failed + " failed");
        System.exit(failed == 0 ? 0 : 1);
    }

    /** What each seed that breaks a promise says, which is also printed as it is found. */
    static List<String> broken(long first, long last) {
        List<String> broken = new ArrayList<>();
        for (long from = first; from <= last; from += BATCH) {
            long to = Math.min(last, from + BATCH - 1);
            broken.addAll(LongStream.rangeClosed(from, to)
                    .parallel()
                    .mapToObj(seed -> verdict(seed, Fault.NONE))
                    .filter(verdict -> !verdict.isEmpty())
                    .peek(System.out::println)
                    .toList());
            System.out.println("up to seed " + to + ": " + broken.size() + " broken");
        }
        return broken;
    }

    /** Nothing, if every promise holds. */
    static String verdict(long seed, Fault fault) {
        try {
            Scenario.play(seed, fault);
            return "";
        } catch (Scenario.Broken broken) {
            return broken.getMessage();
        }
    }

    static void replay(long seed) {
        try {
            Scenario.play(seed, Fault.NONE).forEach(System.out::println);
        } catch (Scenario.Broken broken) {
            broken.trace.forEach(System.out::println);
            throw broken;
        }
    }
}
