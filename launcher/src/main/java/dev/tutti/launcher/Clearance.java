package dev.tutti.launcher;

import static java.util.Comparator.reverseOrder;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.FrameworkWiring;

/**
 * Takes out of a running framework all that a new one would not have as it is: the bundles that change, those that are
 * wired to them, and those that might be wired otherwise. So a trial in place proves the next boot too.
 *
 * @param wanted jars by symbolic name, in the order in which they start
 */
record Clearance(BundleContext context, Map<String, Path> wanted, Set<String> core) {
    void run() throws BundleException, IOException, InterruptedException {
        List<Bundle> stale = new ArrayList<>(wiring().getRemovalPendingBundles());
        for (Bundle bundle : installed()) {
            if (!isWanted(bundle)) {
                stale.add(bundle);
            }
        }
        remove(stale);

        // The newcomers are installed for their manifests alone. The life that follows installs them in their turn.
        List<Bundle> staying = installed();
        List<Bundle> newcomers = new ArrayList<>();
        for (Map.Entry<String, Path> jar : wanted.entrySet()) {
            if (named(jar.getKey()).isEmpty()) {
                newcomers.add(context.installBundle(Container.locationOf(jar.getValue())));
            }
        }
        Stream<Bundle> entangled =
                staying.stream().filter(old -> newcomers.stream().anyMatch(fresh -> isInTheWayOf(old, fresh)));
        remove(Stream.concat(newcomers.stream(), entangled).toList());
    }

    /** Of two with one name, one is on its way out, and only the installer knows which. */
    private boolean isWanted(Bundle bundle) throws IOException {
        Path jar = wanted.get(bundle.getSymbolicName());
        return jar != null
                && bundle.getState() == Bundle.ACTIVE
                && named(bundle.getSymbolicName()).size() == 1
                && bundle.getLocation().endsWith("/" + jar.getFileName())
                && hasTheContentOf(bundle, jar);
    }

    /** The file that it came from may have been replaced or removed since. Felix holds it open. */
    private static boolean hasTheContentOf(Bundle bundle, Path jar) throws IOException {
        Set<String> own = Collections.list(bundle.findEntries("/", null, true)).stream()
                .map(URL::getPath)
                .filter(name -> !name.endsWith("/"))
                .collect(toSet());
        try (var zip = new ZipFile(jar.toFile())) {
            for (var entry : zip.stream().filter(each -> !each.isDirectory()).toList()) {
                if (!own.remove("/" + entry.getName())) {
                    return false;
                }
                try (InputStream old = bundle.getEntry(entry.getName()).openStream();
                        InputStream fresh = zip.getInputStream(entry)) {
                    if (!Arrays.equals(old.readAllBytes(), fresh.readAllBytes())) {
                        return false;
                    }
                }
            }
        }
        return own.isEmpty();
    }

    /** At a boot, the old one could be wired to the fresh one; and the fresh one not to a plugin that comes after it. */
    private boolean isInTheWayOf(Bundle old, Bundle fresh) {
        List<String> order = List.copyOf(wanted.keySet());
        boolean comesAfter = !core.contains(old.getSymbolicName())
                && order.indexOf(old.getSymbolicName()) > order.indexOf(fresh.getSymbolicName());
        return couldUse(old, fresh) || (comesAfter && couldUse(fresh, old));
    }

    private static boolean couldUse(Bundle user, Bundle provider) {
        BundleRevision offers = provider.adapt(BundleRevision.class);
        return user.adapt(BundleRevision.class).getDeclaredRequirements(null).stream()
                .filter(Clearance::isWiredAtTheStart)
                .anyMatch(need -> offers.getDeclaredCapabilities(need.getNamespace()).stream()
                        .anyMatch(need::matches));
    }

    private static boolean isWiredAtTheStart(BundleRequirement need) {
        Map<String, String> directives = need.getDirectives();
        return !"dynamic".equals(directives.get(Constants.RESOLUTION_DIRECTIVE))
                && directives
                        .getOrDefault(Constants.EFFECTIVE_DIRECTIVE, Constants.EFFECTIVE_RESOLVE)
                        .equals(Constants.EFFECTIVE_RESOLVE);
    }

    /** With those that are wired to them. The newest goes first, and each keeps its classes while others use them. */
    private void remove(Collection<Bundle> bundles) throws BundleException, InterruptedException {
        List<Bundle> closure = wiring().getDependencyClosure(bundles).stream()
                .sorted(reverseOrder())
                .toList();
        for (Bundle bundle : closure) {
            try {
                bundle.uninstall();
            } catch (IllegalStateException retiredByTheInstaller) {
                // It is gone already, which is all that is asked.
            }
        }
        var refreshed = new CountDownLatch(1);
        wiring().refreshBundles(closure, event -> refreshed.countDown());
        refreshed.await();
    }

    private List<Bundle> named(String name) {
        return installed().stream()
                .filter(bundle -> name.equals(bundle.getSymbolicName()))
                .toList();
    }

    private List<Bundle> installed() {
        return Stream.of(context.getBundles())
                .filter(bundle -> bundle.getBundleId() != Constants.SYSTEM_BUNDLE_ID)
                .toList();
    }

    private FrameworkWiring wiring() {
        return context.getBundle(Constants.SYSTEM_BUNDLE_ID).adapt(FrameworkWiring.class);
    }
}
