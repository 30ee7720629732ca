package dev.tutti.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.identity.Fleet;
import dev.tutti.identity.Labels;
import dev.tutti.identity.Settings;
import dev.tutti.identity.Settings.Terms;
import dev.tutti.identity.Site;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SentTest {
    @TempDir
    Path folder;

    private final List<String> log = new ArrayList<>();

    private Path home() {
        return folder.resolve("home");
    }

    private void write(String layer, String text) throws IOException {
        Files.writeString(Files.createDirectories(folder.resolve(layer)).resolve(SettingsFile.NAME), text);
    }

    private LiveSettings start() {
        return new LiveSettings(
                new Sources(home(), List.of(folder.resolve("image"), folder.resolve("boot"))), log::add);
    }

    private Settings after(String sent) throws IOException {
        Sent.of(sent.getBytes(UTF_8), null, null).commit(Disk.REAL, home());
        return start().get();
    }

    @Test
    void whatIsSentToAllReplacesTheImagesSiteButNotWhatSetsOneGatewayApart() throws IOException {
        write("image", "{proxy: 'image:1', no_proxy: [image], labels: {tier: image, site: image}}");
        write("boot", "{name: '0142', proxy: 'own:1', labels: {site: own}}");
        write("home", "labels: {rack: own}");
        new Labels(Map.of("row", "enrolled")).writeTo(home());

        assertThat(after(
                                "{proxy: 'all:1', no_proxy: [all], labels: {tier: all, site: all, rack: all, row: all, more: all}}")
                        .site())
                .isEqualTo(new Site(
                        "0142", Map.of("tier", "all", "site", "own", "rack", "own", "more", "all"), "own:1", "all"));
    }

    @Test
    void sentRulesLieOverTheGatewaysAndWhatTheyLeaveOutStays() throws IOException {
        write("home", "{four_eyes: true, organisations: {acme: {delegate: true}, shop: {delegate: true}}}");

        Settings narrowed = after("organisations: {acme: {}}");
        assertThat(narrowed.fourEyes()).isTrue();
        assertThat(narrowed.termsOf("acme")).isEqualTo(Terms.NONE);
        assertThat(narrowed.termsOf("shop").delegated()).isTrue();
        assertThat(after("four_eyes: false").fourEyes()).isFalse();
    }

    @Test
    void aBrokenFileOnEitherSideLiftsNoRule() throws Exception {
        write("home", "four_eyes: perhaps");
        assertThat(after("{four_eyes: false, organisations: {acme: {delegate: true}}}"))
                .matches(settings ->
                        settings.fourEyes() && !settings.termsOf("acme").delegated());

        write("home", "four_eyes: false");
        Files.writeString(Sent.fileIn(home()), "torn");
        LiveSettings live = start();
        assertThat(live.get().fourEyes()).isTrue();
        assertThat(log).anyMatch(line -> line.contains("tutti agent configure"));
        live.take(new byte[0]);
        assertThat(live.get().fourEyes()).isFalse();
    }

    @Test
    void aChangeThatThePowerCutShortIsFinishedOnceAndACopyByHandThenCounts() throws IOException {
        var old = new Fleet(List.of("mqtts://old"), "", Map.of());
        var next = new Fleet(List.of("mqtts://new"), "", Map.of());
        old.writeTo(home());
        Sent.of("proxy: new:1".getBytes(UTF_8), next, old).commit(Disk.REAL, home());

        assertThat(start().get().site().proxy()).isEqualTo("new:1");
        assertThat(Fleet.readFrom(home())).isEqualTo(next);

        old.writeTo(home());
        start();
        assertThat(Fleet.readFrom(home())).isEqualTo(old);
    }
}
