package dev.tutti.client.enrolment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Directory;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two copies of one authority: one that went on and was lost, and one from before that. */
class RecoveryTest {
    @TempDir
    Path folder;

    private Authority lost;
    private Authority restored;
    private Credentials admin;
    private Credentials gateway;
    private Directories atBackup;

    @BeforeEach
    void backUp() throws IOException {
        lost = Authority.create(folder, "acme");
        admin = lost.enrol(Instance.parse("operators/admin@acme"));
        lost.enrol(Instance.parse("till/2@acme"));
        gateway = lost.enrol(Instance.parse("till/1@acme"));
        List.of("changed", "removed", "same").forEach(name -> set(lost, name, "old"));
        lost.save();
        atBackup = Directories.NONE.with(lost.directory(Directories.NONE));
        restored = Authority.open(folder);
    }

    private static void set(Authority authority, String name, String value) {
        try {
            new Vault(authority).set("till", name, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Member member(Authority authority, String name) {
        return authority.members().stream()
                .filter(each -> each.identity().name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private Keyring keyringOf(Credentials credentials) throws IOException {
        var fleet = new Fleet(
                List.of("mqtts://localhost"),
                lost.issuer().root(),
                Map.of("acme", lost.issuer().root()));
        return new Keyring(
                credentials,
                fleet,
                atBackup,
                new Keyring.Store(
                        Disk.REAL,
                        folder.resolve("directories"),
                        folder.resolve("grant " + credentials.instance().name()),
                        line -> {}));
    }

    private Keyring afterGrantFrom(Authority authority) throws IOException {
        Member member = member(authority, gateway.name());
        keyringOf(gateway)
                .hear(Grants.grant(
                        authority, keyringOf(admin), member, Grants.topicFor(member, admin.instance(), "any")));
        return keyringOf(gateway);
    }

    @Test
    void aGrantFromAStaleRegisterTakesNoSecretKeyOrRenewalBack() throws IOException, InterruptedException {
        // A certificate tells its age in seconds.
        Thread.sleep(1_100);
        set(lost, "changed", "new");
        set(lost, "added", "new");
        new Vault(lost).remove("till", "removed");
        lost.newEpoch(gateway.instance().address(), 0);
        lost.renew(Instant.MAX, Duration.ofDays(1));
        Credentials before = afterGrantFrom(lost).credentials();

        restored.register()
                .merge(new Register.Entries(
                        Map.of("time passes", new Register.Entry(lost.register().clock(), ""))));
        set(restored, "later", "newest");
        Keyring keyring = afterGrantFrom(restored);

        assertThat(keyring.credentials()).isEqualTo(before);
        assertThat(keyring.secrets().entrySet())
                .map(each -> each.getKey() + "=" + each.getValue().value())
                .containsExactly("added=new", "changed=new", "later=newest", "same=old");
        set(restored, "changed", "newest");
        assertThat(afterGrantFrom(restored).secrets().get("changed").value()).isEqualTo("newest");
    }

    @Test
    void anEditionMadeInIgnoranceUndoesNoRevocationAndIsMergedWithTheLostOne() throws IOException {
        Member stranger = lost.issuer().renew(member(lost, "till/2@acme"), Duration.ofDays(1));
        lost.put(stranger);
        lost.dismiss(stranger.identity().key(), "revoked");
        lost.register().put(Register.KEPT, "a head", new Register.Kept("digest"));
        lost.enrol(Instance.parse("late/1@acme"));
        Directories fleet = atBackup.with(lost.directory(atBackup));

        Member other = member(restored, gateway.name());
        restored.dismiss(other.identity().key(), "revoked");
        fleet = fleet.with(restored.directory(atBackup));
        assertThat(List.of(stranger.identity(), other.identity())).allMatch(fleet::shutsOut);
        assertThat(fleet.agentsOf("acme")).hasSize(2);

        new Recovery(restored).recall(fleet);
        fleet = fleet.with(restored.directory(fleet));
        assertThat(fleet.all()).hasSize(1);
        Directory merged = fleet.all().get(0).directory();
        assertThat(merged.revoked()).hasSize(2);
        assertThat(merged.kept()).containsExactly("digest");
        assertThat(Certificates.serialsIn(merged.crl()))
                .hasSize(stranger.serials().size() + other.serials().size());
    }
}
