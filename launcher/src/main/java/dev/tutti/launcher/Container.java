package dev.tutti.launcher;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.felix.framework.FrameworkFactory;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkEvent;
import org.osgi.framework.launch.Framework;

/** Felix with the bundles of one folder. */
final class Container {
    /** Longer than it takes to end an operation that ignores SIGTERM. */
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);

    private static final Pattern MISSING = Pattern.compile("\\(osgi\\.(?:wiring\\.)?(\\w+)=([^)]+)\\)");

    private final Framework framework;

    Container(Path home, Path cache) {
        Map<String, String> settings = new HashMap<>();
        settings.put("tutti.agent.home", home.toString());
        settings.put(Constants.FRAMEWORK_STORAGE, cache.toString());
        // Nothing is kept from the last run, so neither a power cut nor a new runtime can spoil the start.
        settings.put(Constants.FRAMEWORK_STORAGE_CLEAN, Constants.FRAMEWORK_STORAGE_CLEAN_ONFIRSTINIT);
        settings.put("felix.cache.locking", "false");
        // Felix's handlers reach into the JDK by reflection, and no bundle needs them.
        settings.put("felix.service.urlhandlers", "false");
        framework = new FrameworkFactory().newFramework(settings);
    }

    void start(Path folder) throws LaunchException, IOException {
        List<Path> jars = new ArrayList<>(jarsIn(folder));
        if (Files.exists(folder.resolveSibling("plugins"))) {
            jars.addAll(jarsIn(folder.resolveSibling("plugins")));
        }
        try {
            framework.start();
        } catch (BundleException e) {
            throw new LaunchException("the framework cannot start: " + reason(e));
        }
        Map<Path, Bundle> bundles = new LinkedHashMap<>();
        for (Path jar : jars) {
            bundles.put(jar, install(jar));
        }
        for (Path jar : jars) {
            try {
                requireNonNull(bundles.get(jar)).start(Bundle.START_TRANSIENT);
            } catch (BundleException e) {
                throw new LaunchException("the bundle " + jar.getFileName() + " cannot start: " + reason(e));
            }
        }
    }

    void awaitStop() throws InterruptedException {
        framework.waitForStop(0);
    }

    /** Returns whether the framework stopped in time. */
    boolean stop() {
        try {
            framework.stop();
            return framework.waitForStop(STOP_TIMEOUT.toMillis()).getType() != FrameworkEvent.WAIT_TIMEDOUT;
        } catch (BundleException | InterruptedException e) {
            return false;
        }
    }

    private Bundle install(Path jar) throws LaunchException {
        try {
            return framework.getBundleContext().installBundle("reference:" + jar.toUri());
        } catch (BundleException e) {
            throw new LaunchException("the bundle " + jar.getFileName() + " cannot be installed: " + reason(e));
        }
    }

    private static List<Path> jarsIn(Path folder) throws LaunchException, IOException {
        if (Files.isDirectory(folder)) {
            try (Stream<Path> files = Files.list(folder)) {
                List<Path> jars = files.filter(file -> file.toString().endsWith(".jar"))
                        .sorted()
                        .toList();
                if (!jars.isEmpty()) {
                    return jars;
                }
            }
        }
        throw new LaunchException("there are no bundles in " + folder);
    }

    private static String reason(BundleException failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        String message = Objects.toString(cause.getMessage(), cause.toString());
        if (failure.getType() != BundleException.RESOLVE_ERROR) {
            return message;
        }
        // Felix lists the chain of requirements down to the one that nothing meets, then sums up.
        int summary = message.indexOf("Unresolved requirements:");
        return MISSING.matcher(summary < 0 ? message : message.substring(0, summary))
                .results()
                .reduce((earlier, later) -> later)
                .map(missing -> "nothing provides a fitting version of the %s %s"
                        .formatted(missing.group(1).replace("ee", "runtime"), missing.group(2)))
                .orElse(message);
    }
}
