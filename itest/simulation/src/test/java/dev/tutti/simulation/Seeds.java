package dev.tutti.simulation;

import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/** Runs the seeds from a first to a last, on every core. Given only one, it prints all that happens. */
public final class Seeds {
    private Seeds() {}

    public static void main(String[] arguments) {
        long first = Long.parseLong(arguments[0]);
        if (arguments.length == 1) {
            replay(first);
            return;
        }
        var passed = new LongAdder();
        var failed = new LongAdder();
        LongStream.rangeClosed(first, Long.parseLong(arguments[1])).parallel().forEach(seed -> {
            try {
                Scenario.play(seed, Fault.NONE);
                passed.increment();
            } catch (Scenario.Broken broken) {
                System.out.println(broken.getMessage());
                failed.increment();
            }
        });
        System.out.println(passed + " passed, " + failed + " failed");
        System.exit(failed.sum() == 0 ? 0 : 1);
    }

    private static void replay(long seed) {
        try {
            Scenario.play(seed, Fault.NONE).forEach(System.out::println);
        } catch (Scenario.Broken broken) {
            broken.trace.forEach(System.out::println);
            throw broken;
        }
    }
}
