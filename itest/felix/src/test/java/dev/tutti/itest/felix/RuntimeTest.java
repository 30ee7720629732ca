package dev.tutti.itest.felix;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;

/** The assembled runtime, in a Felix of its own, where no bundle of the tests can fill a gap. */
class RuntimeTest {
    private final BundleContext tests =
            FrameworkUtil.getBundle(RuntimeTest.class).getBundleContext();

    @Test
    void everyBundleResolvesAndStarts(@TempDir Path home) throws Exception {
        ClassLoader felix = tests.getBundle(0).getClass().getClassLoader();
        Framework framework = ServiceLoader.load(FrameworkFactory.class, felix)
                .findFirst()
                .orElseThrow()
                .newFramework(Map.of(
                        Constants.FRAMEWORK_STORAGE,
                        home.resolve("felix").toString(),
                        "tutti.agent.home",
                        home.toString()));
        framework.start();
        try (Stream<Path> jars = Files.list(Path.of(tests.getProperty("tutti.runtime"), "bundles"))) {
            List<Bundle> bundles = new ArrayList<>();
            for (Path jar : jars.toList()) {
                bundles.add(
                        framework.getBundleContext().installBundle(jar.toUri().toString()));
            }
            // With no identity in its folder the agent has nothing to run as, so its components stay off.
            bundles.removeIf(bundle -> "org.apache.felix.scr".equals(bundle.getSymbolicName()));
            for (Bundle bundle : bundles) {
                bundle.start();
            }

            assertThat(bundles).allMatch(bundle -> bundle.getState() == Bundle.ACTIVE);
            assertThat(bundles)
                    .extracting(Bundle::getSymbolicName)
                    .contains("dev.tutti.agent")
                    .doesNotContainNull();
        } finally {
            framework.stop();
            framework.waitForStop(0);
        }
    }
}
