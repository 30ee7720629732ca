package dev.tutti.server.notice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.DeploymentStatus.State;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.session.Inventory;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.server.git.Secret;
import dev.tutti.server.live.Picture;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoticesTest {
    private static final long MINUTE = 60_000;
    private static final Secret NONE = new Secret(null, "TUTTI_UNSET");

    private final Watchlist watchlist = new Watchlist(new Watchlist.Told(Map.of()), Duration.ofMinutes(5));
    private long now;

    private static Picture fleet(String trouble, boolean online, DeploymentStatus... deployments) {
        List<Inventory.Item> instances = IntStream.range(0, 10_000)
                .mapToObj(each ->
                        new Inventory.Item(Instance.parse("a/" + each + "@org"), online, Map.of("os", "linux"), ""))
                .toList();
        return new Picture(
                1,
                trouble,
                Stream.of(deployments).collect(Collectors.toMap(DeploymentStatus::id, each -> each)),
                Map.of(),
                Map.of(),
                instances);
    }

    /** The notices while a picture lasts. */
    private List<Notice> during(int minutes, Picture picture) {
        List<Notice> notices = new ArrayList<>();
        Situation situation = Situation.of(picture, null);
        for (long end = now + minutes * MINUTE; now < end; now += MINUTE / 4) {
            Watchlist.News news = watchlist.news(situation, now);
            if (!news.isEmpty()) {
                watchlist.settle(news);
                notices.add(Notice.of("org", news.begun(), news.over()));
            }
        }
        return notices;
    }

    @Test
    void anOutageIsOneNoticeAndAbsenceHasItsGrace() {
        assertThat(during(4, fleet("", false))).isEmpty();
        assertThat(during(10, fleet("no broker", false)))
                .extracting(Notice::title)
                .containsExactly("Tutti, org: the broker cannot be reached");
        assertThat(during(4, fleet("", false)))
                .extracting(Notice::title)
                .containsExactly("Tutti, org: the broker is back");
        assertThat(during(4, fleet("", false)))
                .singleElement()
                .satisfies(notice -> assertThat(notice.lines()).hasSize(11).endsWith("Absent: 9990 more"));
        assertThat(during(1, fleet("", true)))
                .extracting(Notice::title)
                .containsExactly("Tutti, org: back online (10000)");
    }

    @Test
    void eachRevisionsFailureAndApprovalIsToldOnceAndANewAttemptIsNoRecovery() {
        List<String> titles = new ArrayList<>();
        int[] revisions = {1, 1, 1, 2, 2, 3};
        State[] states = {
            State.AWAITING_APPROVAL, State.FAILED, State.FAILED, State.DEPLOYING, State.ROLLED_BACK, State.DEPLOYED
        };
        for (int i = 0; i < states.length; i++) {
            during(1, fleet("", true, status(revisions[i], states[i])))
                    .forEach(notice -> titles.add(notice.title().replace("Tutti, org: ", "")));
        }
        assertThat(titles)
                .containsExactly(
                        "waiting for approval", "failed; no longer waiting for approval", "failed", "no longer failed");
    }

    @Test
    void anInstanceThatIsGoneForGoodIsForgottenInSilence() {
        var nothing = new Watchlist.News(List.of(), List.of());
        Situation retired = Situation.of(new Picture(1, "", Map.of(), Map.of(), Map.of(), List.of()), null);
        during(6, fleet("", false));

        assertThat(watchlist.news(retired, now)).isEqualTo(nothing);
        assertThat(watchlist.settle(nothing).episodes()).hasSize(10_000);
        assertThat(watchlist.news(retired, now + Duration.ofDays(30).toMillis()))
                .isEqualTo(nothing);
        assertThat(watchlist.settle(nothing).episodes()).isEmpty();
    }

    @Test
    void aChannelThatKeepsFailingIsTriedLessOftenAndNeverCountsAsWell() throws IOException {
        var pace = new Pace();
        var down = new IOException("down");
        for (int attempt = 0; attempt < 40; attempt++) {
            assertThat(pace.allows(0)).isTrue();
            pace.failed(down, 0);
        }
        assertThatThrownBy(() -> pace.allows(14 * MINUTE)).isSameAs(down);

        for (int notice = 0; notice < 10; notice++) {
            assertThat(pace.allows(15 * MINUTE)).isTrue();
            pace.sent(15 * MINUTE);
        }
        assertThat(pace.allows(16 * MINUTE)).isFalse();
        assertThat(pace.allows(17 * MINUTE)).isTrue();
    }

    private static DeploymentStatus status(int revision, State state) {
        var standing = state == State.AWAITING_APPROVAL
                ? InstanceStatus.Standing.AWAITING_APPROVAL
                : InstanceStatus.Standing.WORKING;
        var instance = new InstanceStatus(
                Address.parse("a@org"), "1", true, revision, standing, List.of(), null, "", List.of());
        return new DeploymentStatus("app", revision, state, List.of(instance), false);
    }

    @Test
    void nothingGoesInTheClearOrWithAHeaderThatAnAddressHasSmuggledIn(@TempDir Path folder) throws IOException {
        assertThat(Mail.Relay.of("smtp://mail.example.org"))
                .isEqualTo(new Mail.Relay("mail.example.org", 587, Mail.Tls.STARTTLS));
        assertThatThrownBy(() -> Mail.Relay.of("smtp://user:hush@mail.example.org"))
                .hasMessageNotContaining("hush");
        var local = Mail.Relay.of("smtp://127.0.0.1");
        assertThatThrownBy(() ->
                        new Mail(local, null, NONE, "a@example.org", List.of("b@example.org\r\nBcc: c@example.org")))
                .hasMessageContaining("not a plain e-mail address");
        var url = new Secret(Files.writeString(folder.resolve("url"), "http://chat.example.org/hush"), "");
        assertThatThrownBy(() -> new SlackHook(url))
                .hasMessageContaining("https://")
                .hasMessageNotContaining("hush");

        try (var plain = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            CompletableFuture<List<String>> heard = CompletableFuture.supplyAsync(() -> agreeToAll(plain));
            var mail = new Mail(
                    new Mail.Relay("127.0.0.1", plain.getLocalPort(), Mail.Tls.STARTTLS),
                    "user",
                    url,
                    "a@example.org",
                    List.of("b@example.org"));
            assertThatThrownBy(() -> mail.send(new Notice("title", List.of()))).hasMessageContaining("STARTTLS");
            assertThat(heard.join()).noneMatch(line -> line.startsWith("AUTH") || line.startsWith("MAIL"));
        }
    }

    private static List<String> agreeToAll(ServerSocket server) {
        try (Socket client = server.accept()) {
            var out = new PrintStream(client.getOutputStream(), true, UTF_8);
            out.print("220 ready\r\n");
            List<String> lines = new ArrayList<>();
            new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                    .lines()
                    .forEach(line -> {
                        lines.add(line);
                        out.print("250-hello\r\n250 AUTH PLAIN\r\n");
                    });
            return lines;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
