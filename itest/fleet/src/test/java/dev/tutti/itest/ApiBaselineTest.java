package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.differ.Baseline;
import aQute.bnd.differ.DiffPluginImpl;
import aQute.bnd.osgi.Jar;
import aQute.bnd.osgi.Processor;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Today's api beside the last one that plugins were given to compile against. */
class ApiBaselineTest {
    private static final Path RELEASED =
            Command.CHECKOUT.resolve("examples/plugin/repository/dev/tutti/tutti-api/1.0.0/tutti-api-1.0.0.jar");

    @TempDir
    Path folder;

    @Test
    void eachPackagesVersionSaysHowItHasChanged() throws Exception {
        assertThat(misversioned(TestBundle.copyOf("bundles/tutti-api"))).isEmpty();
    }

    @Test
    void aChangeWithNoNewVersionIsCaught() throws Exception {
        TestBundle changed = TestBundle.copyOf("bundles/tutti-api").without("dev/tutti/api/process/Processes.class");

        assertThat(misversioned(changed)).containsExactly("dev.tutti.api.process");
    }

    private List<String> misversioned(TestBundle api) throws Exception {
        try (var reporter = new Processor();
                var newer = new Jar(api.saveAs(folder.resolve("api.jar")).toFile());
                var older = new Jar(RELEASED.toFile())) {
            return new Baseline(reporter, new DiffPluginImpl())
                    .baseline(newer, older, null).stream()
                            .filter(info -> info.mismatch)
                            .map(info -> info.packageName)
                            .toList();
        }
    }
}
