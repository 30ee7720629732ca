package dev.tutti.launcher;

import dev.tutti.launcher.host.Runtimes;
import java.nio.file.Path;

/**
 * Where this process's runtimes are.
 *
 * @param booted the one that this JVM and launcher are from
 */
record Site(Path home, Layout factory, Layout booted, Slots slots, Supervisor supervisor) {
    private static final String FACTORY = "tutti.factory";

    static Site of(Path runtime, Path home, Supervisor supervisor) {
        return new Site(
                home,
                new Layout(Path.of(System.getProperty(FACTORY, runtime.toString()))),
                new Layout(runtime),
                new Slots(home.resolve("state/runtimes"), new Flash()),
                supervisor);
    }

    Layout runtimeIn(String slot) {
        return slot.equals(Runtimes.FACTORY)
                ? factory
                : new Layout(slots.folder().resolve(slot));
    }

    String slotOf(Layout runtime) {
        return runtime.equals(factory)
                ? Runtimes.FACTORY
                : String.valueOf(runtime.root().getFileName());
    }
}
