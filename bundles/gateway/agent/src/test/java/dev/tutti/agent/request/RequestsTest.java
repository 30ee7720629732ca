package dev.tutti.agent.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.agent.audit.Trail;
import dev.tutti.agent.consent.Access;
import dev.tutti.agent.journal.Incarnation;
import dev.tutti.agent.platform.Facts;
import dev.tutti.agent.platform.Platform;
import dev.tutti.agent.uplink.Uplink;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.identity.Settings;
import dev.tutti.protocol.Envelopes;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestsTest {
    private static final Instant NOW = Instant.parse("2027-03-01T00:00:00Z");
    private static final Instance SELF = Instance.parse("a/1@org");

    @TempDir
    Path state;

    private final List<Reply> replies = new ArrayList<>();
    private Instant clock = NOW;
    private int runs;
    private Requests.Handler handler =
            (from, arguments, reply) -> reply.accept(new Reply(Reply.Result.DONE, "run " + ++runs));

    /** Each is the agent after a restart. */
    private Requests started() throws IOException {
        var credentials = new Credentials(
                SELF.toString(), new Certified(new Keys("", ""), List.of()), List.of(), new Keys("", ""), List.of());
        Envelopes recording = new Envelopes() {
            @Override
            public Identity identity() {
                throw new AssertionError("nothing asks for it here");
            }

            @Override
            public byte[] seal(Letter letter, String recipientKey) {
                try {
                    replies.add(letter.read(Reply.class));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return letter.body();
            }

            @Override
            public Letter open(Message message) {
                throw new AssertionError("nothing is opened here");
            }
        };
        var platform = new Platform(
                Disk.REAL,
                state,
                () -> clock,
                () -> 0,
                new Random(1),
                "boot",
                null,
                null,
                () -> Settings.USUAL,
                Facts.none(),
                line -> {});
        var keyring = new Keyring(
                credentials,
                new Fleet(List.of("mqtts://broker"), "", Map.of()),
                Directories.NONE,
                any -> recording,
                new Keyring.Store(Disk.REAL, state.resolve("directories"), state.resolve("grant"), line -> {}));
        var uplink = new Uplink(keyring, new Incarnation("life", 1, 0));
        return new Requests(
                platform,
                uplink,
                new Access(platform, keyring),
                new Trail(platform, uplink, () -> false),
                kind -> handler);
    }

    private static Letter request(String id, String incarnation) {
        return new Letter(
                Topic.parse("tutti/a@org/operators@org/request/1/1/" + id),
                Stamp.NONE,
                Json.write(new Request(
                        "count", incarnation, NOW.getEpochSecond(), NOW.getEpochSecond() + 600, "key", Map.of())),
                new Identity("operators/1@org", "key", "issuer", Long.MAX_VALUE, "1", List.of("deploy"), List.of()));
    }

    @Test
    void neitherARepeatNorAReplayAfterARestartRunsItAgain() throws IOException {
        Requests requests = started();
        requests.receive(request("one", "life"));
        requests.receive(request("one", "life"));
        started().receive(request("one", "life"));

        assertThat(runs).isEqualTo(1);
        assertThat(replies)
                .extracting(Reply::note)
                .containsExactly("run 1", "the request ran, but its answer has been lost");
    }

    @Test
    void oneThatIsStillAtWorkSaysSoWhenAskedAgain() throws IOException {
        List<Consumer<Reply>> waiting = new ArrayList<>();
        handler = (from, arguments, reply) -> waiting.add(reply);
        Requests requests = started();

        requests.receive(request("one", "life"));
        requests.receive(request("one", "life"));
        waiting.forEach(reply -> reply.accept(new Reply(Reply.Result.DONE, "")));

        assertThat(replies).extracting(Reply::result).containsExactly(Reply.Result.RUNNING, Reply.Result.DONE);
    }

    @Test
    void norDoesAReplayOnceItIsNoLongerRemembered() throws IOException {
        Requests requests = started();
        for (int id = 0; id <= 500; id++) {
            requests.receive(request("id" + id, "life"));
        }

        started().receive(request("id0", "life"));

        assertThat(runs).isEqualTo(501);
    }

    @Test
    void oneThatACrashCutShortEndsAsUnknown() throws IOException {
        handler = (from, arguments, reply) -> {
            throw new OutOfMemoryError("run " + ++runs);
        };
        assertThatThrownBy(() -> started().receive(request("one", "life"))).hasMessage("run 1");

        started().receive(request("one", "life"));

        assertThat(replies).extracting(Reply::result).containsExactly(Reply.Result.UNKNOWN);
    }

    @Test
    void anExpiredOneAndOneForAnEarlierIncarnationAreRefused() throws IOException {
        started().receive(request("one", "earlier"));
        clock = NOW.plusSeconds(601);
        started().receive(request("two", "life"));

        assertThat(replies).extracting(Reply::result).containsExactly(Reply.Result.REFUSED, Reply.Result.REFUSED);
    }

    @Test
    void aWrongClockHoldsItBackUntilTheClockIsSet() throws IOException {
        clock = Instant.EPOCH;
        started().receive(request("one", "life"));
        clock = NOW;
        started().receive(request("one", "life"));

        assertThat(replies).extracting(Reply::result).containsExactly(Reply.Result.HELD, Reply.Result.DONE);
    }
}
