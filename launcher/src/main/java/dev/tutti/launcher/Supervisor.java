package dev.tutti.launcher;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;

/**
 * Whoever starts the agent again when it exits with {@link #AGAIN}. A JVM cannot turn into another, so where there is
 * nobody, this one stays as a stand-in: it keeps the process id alive, and runs the agent as its child.
 *
 * @param name empty for nobody
 */
record Supervisor(String name) {
    private static final int AGAIN = 75;
    private static final int KILLED = 137;
    private static final String STAND_IN = "stand-in:";

    static Supervisor ofThisProcess() {
        return new Supervisor(System.getProperty("tutti.supervisor", ""));
    }

    /** The slot that a stand-in runs from, or else nothing. */
    String slot() {
        return name.startsWith(STAND_IN) ? name.substring(STAND_IN.length()) : "";
    }

    /** A stand-in ends as its agent does. */
    boolean outlastsACrash() {
        return !name.isEmpty() && !name.startsWith(STAND_IN);
    }

    /** Whoever kills a stand-in means the agent. Its end closes the pipe that is this process's input. */
    void shareFate() {
        if (name.startsWith(STAND_IN)) {
            var thread = new Thread(Supervisor::haltAtEndOfInput, "tutti-stand-in");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private static void haltAtEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println("tutti-agent: has lost its stand-in: " + e.getMessage());
        }
        Runtime.getRuntime().halt(KILLED);
    }

    /** Has the factory runtime start the agent anew. Never returns. */
    void startAgain(Site site, Shutdown shutdown) throws IOException, InterruptedException {
        int code = AGAIN;
        if (name.isEmpty()) {
            var command = new ProcessBuilder(
                            "/bin/sh",
                            site.factory().root().resolve("bin/tutti-agent").toString(),
                            "run",
                            site.home().toString())
                    .directory(site.home().toFile())
                    .redirectOutput(Redirect.INHERIT)
                    .redirectError(Redirect.INHERIT);
            command.environment().put("TUTTI_SUPERVISOR", STAND_IN + site.slotOf(site.booted()));
            while (code == AGAIN) {
                Process agent = command.start();
                shutdown.passOnTo(agent);
                // Gives back what the bundles took.
                System.gc();
                code = agent.waitFor();
            }
        }
        Runtime.getRuntime().halt(code);
    }
}
