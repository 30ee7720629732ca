package dev.tutti.server.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Home;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.session.Inventory;
import dev.tutti.identity.Address;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Chronicle;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Presence;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.server.Duties;
import dev.tutti.server.MapBroker;
import dev.tutti.server.Site;
import dev.tutti.server.audit.Archivist;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What happens to a server only after it has run for long. */
@Timeout(120)
class LongLifeTest {
    @TempDir
    Path folder;

    private final MapBroker broker = new MapBroker();
    private Home home;
    private Authority authority;
    private Site site;

    @BeforeEach
    void found() throws IOException {
        home = new Home(folder.resolve("home"));
        authority = home.found("org", "admin");
        join(Map.of("org", authority.issuer().root()));
        site = new Site(home, "org", broker, List.of(), line -> {});
    }

    private void join(Map<String, String> roots) throws IOException {
        home.join(new Fleet(
                List.of("mqtts://broker.example.org"), authority.issuer().root(), roots));
    }

    /** As a broker that has crashed keeps it of a gateway that has gone away meanwhile. */
    private Message stalePresence() throws IOException {
        var gateway = Instance.parse("a/1@org");
        var credentials = authority.enrol(gateway);
        home.learn(authority.directory(home.directories()));
        var store = new Keyring.Store(Disk.REAL, folder.resolve("directories"), folder.resolve("grant"), line -> {});
        var keyring = new Keyring(credentials, Fleet.readFrom(home.folder()), home.directories(), store);
        var topic = new Topic(Address.operatorsOf("org"), Instance.ALL, gateway, Topic.Kind.PRESENCE, Presence.KEY);
        var presence = new Presence(true, keyring.ownKey(), Map.of(), "");
        return keyring.retained(new Letter(topic, Stamp.NONE, presence), keyring.keyOf(topic.to()));
    }

    @Test
    void aNewShiftRefusesNoErrandEndsNoneAndBringsNobodyBackFromTheDead() throws Exception {
        var lookout = new Lookout(site, Duration.ZERO);
        lookout.round();
        var begun = new CountDownLatch(1);
        var end = new CountDownLatch(1);
        var errand = new FutureTask<>(() -> lookout.ask(shift -> {
            begun.countDown();
            var aside = shift.turns().stepAside();
            try (aside) {
                end.await();
            }
            return shift.operator().hostedIds();
        }));
        new Thread(errand).start();
        begun.await();

        Message presence = stalePresence();
        broker.take(presence);
        var renewal = new FutureTask<>(() -> {
            lookout.round();
            return lookout.picture();
        });
        new Thread(renewal).start();
        while (!renewal.isDone()) {
            assertThat(lookout.<String>ask(shift -> shift.operator().organisation()))
                    .isEqualTo("org");
            lookout.await(lookout.picture().version(), Duration.ofMillis(20));
        }
        assertThat(renewal.get().instances()).extracting(Inventory.Item::online).containsExactly(false);

        broker.take(Message.clearing(presence.topic()));
        lookout.round();
        end.countDown();
        assertThat(errand.get()).isEmpty();
        lookout.round();
        assertThat(broker.connections())
                .as("this shift's, and the one's that it has just relieved")
                .isEqualTo(2);
    }

    @Test
    void theArchivistGoesByANewFleetFile() throws IOException, InterruptedException {
        var archivist = new Archivist(site);
        archivist.round();
        Authority partner = Authority.create(folder.resolve("partner"), "other");
        join(Map.of("org", authority.issuer().root(), "other", partner.issuer().root()));
        var gateway = Instance.parse("b/1@other");
        var store = new Keyring.Store(Disk.REAL, folder.resolve("directories"), folder.resolve("grant"), line -> {});
        var keyring = new Keyring(partner.enrol(gateway), Fleet.readFrom(home.folder()), home.directories(), store);
        var readers = Address.operatorsOf("org");
        var chronicle = new Chronicle(Disk.REAL, folder.resolve("store"), gateway, readers, 4, () -> "life");
        chronicle.append(List.of(), 0, keyring, keyring.keyOf(readers));
        chronicle.after(0).forEach(broker::take);

        archivist.round();

        assertThat(home.folderOf("org").resolve("audit/read/other+b+1+life")).isNotEmptyDirectory();
        assertThat(broker.connections()).isOne();
    }

    @Test
    void aDutyOutlivesAWantOfMemory() throws InterruptedException {
        var rounds = new CountDownLatch(2);
        try (var duties = new Duties(site)) {
            duties.start("lookout", () -> {
                rounds.countDown();
                throw new OutOfMemoryError("planted");
            });
            rounds.await();
            assertThat(duties.troubles()).containsOnlyKeys("lookout");
        }
    }
}
