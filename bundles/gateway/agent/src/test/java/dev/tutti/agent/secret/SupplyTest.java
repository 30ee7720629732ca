package dev.tutti.agent.secret;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Keys;
import dev.tutti.identity.LocalSecrets;
import dev.tutti.identity.Settings;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SupplyTest {
    private static final Set<String> NAMES =
            IntStream.range(0, 100).mapToObj(each -> "s" + each).collect(toSet());

    private LocalSecrets local;
    private Supply supply;
    private int looks;

    @BeforeEach
    void up(@TempDir Path home) throws IOException {
        var none = new Keys("", "");
        var keyring = new Keyring(
                new Credentials("a/1@org", new Certified(none, List.of()), List.of(), none, List.of()),
                new Fleet(List.of("mqtts://broker"), "", Map.of()),
                Directories.NONE,
                own -> null,
                new Keyring.Store(Disk.REAL, home.resolve("directories"), home.resolve("grant"), line -> {}));
        local = new LocalSecrets(home);
        supply = new Supply(
                keyring,
                local,
                () -> {
                    looks++;
                    return Settings.USUAL;
                },
                "org",
                line -> {});
    }

    @Test
    void aBusyDeploymentReadsAboutOneSecretAMillisecond() {
        IntStream.range(0, 1_000).forEach(now -> supply.lookFor(NAMES, now));

        assertThat(looks * NAMES.size()).isEqualTo(1_000);
    }

    @Test
    void aLookThatIsPutOffIsMadeUpFor() throws IOException {
        supply.lookFor(NAMES, 0);
        local.set("s1", "value");
        supply.lookFor(NAMES, 1);

        assertThat(supply.nextLook(1)).isEqualTo(NAMES.size());
        assertThat(supply.lookFor(NAMES, supply.nextLook(1)).versions()).containsOnlyKeys("s1");
    }

    @Test
    void aSecretThatIsNewlyNamedIsLookedForAtOnce() throws IOException {
        local.set("other", "value");
        supply.lookFor(NAMES, 0);

        assertThat(supply.lookFor(Set.of("other"), 1).versions()).containsOnlyKeys("other");
    }
}
