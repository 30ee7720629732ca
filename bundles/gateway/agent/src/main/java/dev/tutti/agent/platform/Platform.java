package dev.tutti.agent.platform;

import dev.tutti.identity.Settings;
import dev.tutti.storage.Disk;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HexFormat;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The gateway, as the agent sees it.
 *
 * @param state the folder that holds all that the agent writes
 * @param clock tells the date, and may be wrong
 * @param millis counts time, and never goes back
 * @param boot differs whenever all workloads have ended at once, as in a reboot
 * @param settings as they are now
 * @param log takes lines for whoever looks after the gateway
 */
public record Platform(
        Disk disk,
        Path state,
        InstantSource clock,
        LongSupplier millis,
        Random random,
        String boot,
        Workshop workshop,
        Courier courier,
        Supplier<Settings> settings,
        Facts facts,
        Consumer<String> log) {

    public static final long NEVER = Long.MAX_VALUE;

    public long now() {
        return millis.getAsLong();
    }

    public void log(String line) {
        log.accept(line);
    }

    /** A name that nobody else will come up with. */
    public String newName() {
        return HexFormat.of().toHexDigits(random.nextLong());
    }
}
