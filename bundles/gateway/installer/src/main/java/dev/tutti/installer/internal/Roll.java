package dev.tutti.installer.internal;

import dev.tutti.agent.control.Control;
import dev.tutti.launcher.host.Host;
import dev.tutti.launcher.host.Selection;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;

/** Which bundle is the one at work under each symbolic name. Others of that name are coming or going. */
final class Roll {
    private static final String FACT = "plugin.";
    private static final String TROUBLE = "left-out.";

    private final BundleContext context;
    private final Host host;
    private final Control control;
    private final Map<String, Optional<Bundle>> swapped = new HashMap<>();
    private final Map<String, String> troubles = new HashMap<>();

    Roll(BundleContext context, Host host, Control control) {
        this.context = context;
        this.host = host;
        this.control = control;
    }

    synchronized Map<String, Bundle> atWork() {
        Map<String, Bundle> bundles = new HashMap<>();
        Stream.of(context.getBundles())
                .filter(host::hasLaunched)
                .forEach(bundle -> bundles.put(bundle.getSymbolicName(), bundle));
        swapped.forEach((name, bundle) -> bundles.compute(name, (any, launched) -> bundle.orElse(null)));
        bundles.values().removeIf(bundle -> bundle.getState() == Bundle.UNINSTALLED);
        return bundles;
    }

    synchronized void put(String name, @Nullable Bundle bundle) {
        swapped.put(name, Optional.ofNullable(bundle));
    }

    /** Why a bundle that a node wants is not at work. */
    synchronized void noteTrouble(String name, String why) {
        troubles.put(name, why.lines().findFirst().orElse(""));
    }

    synchronized void forgetTrouble(String name) {
        troubles.remove(name);
    }

    /** Tells the operators of the runtime, of each plugin, and of each core bundle that is not the runtime's own. */
    synchronized void announce() {
        Map<String, String> facts = new HashMap<>();
        atWork().forEach((name, bundle) -> {
            if (!host.isCore(name) || !isFrom(bundle, host.jarOf(name, Selection.NONE))) {
                facts.put(FACT + name, bundle.getVersion().toString());
            }
        });
        facts.put("runtime.version", host.runtimes().version());
        facts.put("runtime.slot", host.runtimes().slot());
        troubles.forEach((name, why) -> facts.put(TROUBLE + name, why));
        control.supplyFacts(facts);
    }

    /** Jars in the store are named by their digests. */
    static boolean isFrom(@Nullable Bundle bundle, @Nullable Path jar) {
        return jar == null
                ? bundle == null
                : (bundle != null && bundle.getLocation().endsWith("/" + jar.getFileName()));
    }
}
