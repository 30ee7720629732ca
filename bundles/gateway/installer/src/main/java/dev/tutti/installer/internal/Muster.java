package dev.tutti.installer.internal;

import static java.util.Objects.requireNonNull;

import dev.tutti.agent.control.Control;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.launcher.host.Host;
import dev.tutti.launcher.host.Selection;
import java.io.IOException;
import java.nio.file.Path;
import org.osgi.framework.Bundle;

/** Looks at the plugins that the launcher has started. One that was sound when it was installed may not be today. */
record Muster(Host host, Control control, Bench bench, Roll roll) {
    void take() throws IOException, InterruptedException {
        host.awaitLaunch().forEach(roll::noteTrouble);
        // An agent that has outlasted a swap of other bundles is still drained for it.
        control.resume();
        Selection selection = host.selection();
        for (String name : selection.winners().keySet()) {
            Bundle bundle = roll.atWork().get(name);
            String fault = host.isCore(name) || bundle == null || !Roll.isFrom(bundle, host.jarOf(name, selection))
                    ? null
                    : bench.faultOf(bundle);
            if (fault != null) {
                replace(requireNonNull(bundle), fault);
            }
        }
        roll.announce();
        host.runtimes().sweep();
    }

    private void replace(Bundle faulty, String fault) throws IOException, InterruptedException {
        String name = faulty.getSymbolicName();
        Path shipped = host.jarOf(name, Selection.NONE);
        System.err.println("tutti-agent: " + name + " does not work: " + fault + "; going on without it");
        try {
            Bundle own = shipped == null ? null : bench.start(shipped);
            if (own != null) {
                control.offer(own.getBundleId());
            }
            roll.put(name, own);
            bench.retire(faulty);
        } catch (OperationFailedException e) {
            System.err.println("tutti-agent: " + e.getMessage());
        }
        roll.noteTrouble(name, fault);
    }
}
