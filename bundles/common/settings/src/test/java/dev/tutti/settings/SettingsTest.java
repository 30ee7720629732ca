package dev.tutti.settings;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.identity.Settings;
import dev.tutti.identity.Settings.Privilege;
import dev.tutti.identity.Settings.Terms;
import dev.tutti.identity.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
    private static final String TEXT = """
            four_eyes: true
            organisations:
              acme: {delegate: true, user: tutti-acme, grant: [containers, logs]}
              shop: {user: 1200, grant: secrets}
              idle:
            """;
    private static final Settings READ = new Settings(
            true,
            Map.of(
                    "acme", new Terms(true, "tutti-acme", Set.of(Privilege.CONTAINERS, Privilege.LOGS)),
                    "shop", new Terms(false, "1200", Set.of(Privilege.SECRETS)),
                    "idle", Terms.NONE));

    @TempDir
    Path home;

    private final List<String> log = new ArrayList<>();

    @Test
    void aFileIsReadHoweverItWasSaved() throws Exception {
        assertThat(SettingsFile.read("f", TEXT.getBytes(UTF_8))).isEqualTo(READ);
        assertThat(SettingsFile.read("f", TEXT.replace("\n", "\r\n").getBytes(UTF_16)))
                .isEqualTo(READ);
        assertThat(SettingsFile.read("f", "# nothing yet\n".getBytes(UTF_8))).isEqualTo(Settings.USUAL);
    }

    @Test
    void allProblemsAreToldWithTheirPlaces() {
        byte[] text = """
                four_eyes: yes
                organizations: {}
                organisations:
                  acme: {user: a b, grant: [container], delegat: true}
                """.getBytes(UTF_8);
        assertThatThrownBy(() -> SettingsFile.read("f", text)).hasMessage("""
                f:1:12: four_eyes must be true or false
                f:2:1: unknown key organizations in the file; did you mean organisations?
                f:4:16: 'a b' cannot be a user; give the name or the number of a user of this gateway
                f:4:29: unknown grant container; did you mean containers?
                f:4:41: unknown key delegat in acme; did you mean delegate?""");
    }

    @Test
    void aLoginForTheMappersBrokerGoesToNoOtherBrokerAndIsNeverQuoted() throws Exception {
        Settings image = SettingsFile.read("f", "twins: {user: agent, password_secret: bus}".getBytes(UTF_8));
        assertThat(SettingsFile.read("f", new byte[0], image).plugins()).containsEntry("twins.user", "agent");
        assertThat(SettingsFile.read("f", "twins: {broker: 'mqtt://example.org'}".getBytes(UTF_8), image)
                        .plugins())
                .doesNotContainKeys("twins.user", "twins.password_secret");
        assertThatThrownBy(
                        () -> SettingsFile.read("f", "twins: {broker: 'mqtt://me:sesame@example.org'}".getBytes(UTF_8)))
                .hasMessageStartingWith("f:1:17: broker must be")
                .hasMessageNotContaining("sesame");
    }

    @Test
    void aMappersBrokerWithAMalformedAddressIsRefused() {
        for (String host : List.of("[1:2]", "192.0.2.300")) {
            assertThatThrownBy(() -> SettingsFile.read("f", ("twins: {broker: 'mqtt://" + host + "'}").getBytes(UTF_8)))
                    .hasMessageStartingWith("f:1:17: broker must be");
        }
    }

    @Test
    void aChangeIsTakenUpAndABrokenOneIsToldOnce() throws IOException {
        var live = new LiveSettings(home, log::add);
        assertThat(live.get()).isEqualTo(Settings.USUAL);
        save(TEXT);
        assertThat(live.get()).isEqualTo(READ);
        save("four_eyes: [");
        assertThat(List.of(live.get(), live.get())).containsOnly(READ);
        assertThat(log).filteredOn(line -> line.contains("agent.yaml:1:")).hasSize(1);
    }

    @Test
    void aFileThatIsBeingSavedLiftsNoRule() throws IOException {
        save(TEXT);
        var live = new LiveSettings(home, log::add);
        Files.delete(home.resolve(SettingsFile.NAME));
        assertThat(live.get()).isEqualTo(READ);
        Files.setLastModifiedTime(home, FileTime.fromMillis(0));
        assertThat(live.get()).isEqualTo(Settings.USUAL);
    }

    @Test
    void aFileThatIsBrokenAtTheStartAllowsNothingAndKeepsTheUsers() throws IOException {
        save(TEXT);
        assertThat(new LiveSettings(home, log::add).get()).isEqualTo(READ);
        save("for_eyes: false");
        Settings strict = new LiveSettings(home, log::add).get();
        assertThat(strict.fourEyes()).isTrue();
        assertThat(strict.termsOf("acme")).isEqualTo(new Terms(false, "tutti-acme", Set.of()));
        assertThat(log).singleElement().asString().contains("nothing is delegated", "did you mean four_eyes?");
    }

    @Test
    void seedsLieUnderTheOwnFileAndOutlastAPartitionThatIsNotMounted() throws IOException {
        Path image = Files.createDirectory(home.resolve("image"));
        Path boot = Files.createDirectory(home.resolve("boot"));
        var sources = new Sources(home, List.of(image, boot));
        Files.writeString(image.resolve("agent.yaml"), TEXT + "labels: {tier: shop, site: none}\nproxy: proxy:3128");
        Path card = Files.writeString(boot.resolve("agent.yml"), "name: 0142\nlabels: {site: 1.10}\nproxy: none");
        save("no_proxy: [.plant, 10.0.0.0/8]");
        var expected = new Settings(
                true,
                READ.organisations(),
                new Site("0142", Map.of("tier", "shop", "site", "1.10"), "", ".plant,10.0.0.0/8"));
        assertThat(new LiveSettings(sources, log::add).get()).isEqualTo(expected);

        Files.writeString(card, "name: store/0142\nlabels: {a b: c, d: [e]}\nproxy: socks://me:secret@proxy");
        var broken = new LiveSettings(sources, log::add);
        assertThat(broken.isSound()).isFalse();
        assertThat(broken.get()).isEqualTo(expected.strictest());
        assertThat(log)
                .singleElement()
                .asString()
                .contains("agent.yml:1:7", "name: 0142", "2:10: 'a b'", "d must be one value", "3:8: proxy")
                .doesNotContain("secret");

        Files.delete(card);
        Files.delete(boot);
        assertThat(new LiveSettings(sources, log::add).get()).isEqualTo(expected);
        Files.createDirectory(boot);
        assertThat(new LiveSettings(sources, log::add).get().site().proxy()).isEqualTo("proxy:3128");
    }

    private void save(String text) throws IOException {
        Files.writeString(home.resolve(SettingsFile.NAME), text);
    }
}
