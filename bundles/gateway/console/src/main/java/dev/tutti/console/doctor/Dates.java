package dev.tutti.console.doctor;

import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Keys;
import dev.tutti.protocol.trust.Keyring;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clock and the certificates, each judged by the other: the doctor asks no time server. */
record Dates(Fleet fleet, @Nullable Keyring keyring) {
    static final Duration NOTICE = Duration.ofDays(90);

    private static final String CLOCK = "clock";
    private static final String OWN = "own certificate";
    private static final String REVOCATION = "revocation";
    private static final String SET_IT =
            "run `timedatectl set-ntp true`, and let NTP through the firewall (UDP 123);" + " or set it with `date -s`";

    Finding clock(List<X509Certificate> ofBrokers) {
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        List<String> held = new ArrayList<>(fleet.organisations().values());
        held.add(fleet.brokerRoot());
        if (keyring != null) {
            held.addAll(keyring.credentials().signing().chain());
        }
        List<X509Certificate> all = new ArrayList<>(ofBrokers);
        held.stream().map(Dates::decode).forEach(all::add);
        Instant passed = all.stream()
                .map(each -> each.getNotBefore().toInstant())
                .max(Comparator.naturalOrder())
                .orElseThrow();
        if (now.isBefore(passed)) {
            return Finding.failed(
                    CLOCK,
                    "it says " + now + ", but a certificate was issued after " + passed
                            + "; the agent deploys, but holds back requests such as `tutti logs`",
                    SET_IT);
        } else if (now.isAfter(decode(fleet.brokerRoot()).getNotAfter().toInstant())) {
            return Finding.failed(CLOCK, "it says " + now + ", when even the broker's root has ended", SET_IT);
        }
        return Finding.ok(CLOCK, "it says " + now + ", and no certificate is newer");
    }

    /** {@code current} is whether the keyring has had the broker's news. */
    List<Finding> own(Keyring keys, boolean current) {
        Identity identity = keys.identity();
        boolean applies = keys.self().address().isBootstrap();
        String renew = applies
                ? "put a new identity from `tutti agent bootstrap` in the seed"
                : "have an admin run `tutti org renew`; the agent fetches the renewal by itself";
        Instant end = Instant.ofEpochSecond(identity.expires());
        Finding certificate = Finding.ok(OWN, "it lasts until " + end);
        if (end.isBefore(Instant.now())) {
            certificate = Finding.failed(OWN, "it ended on " + end + ", unless the clock is ahead", renew);
        } else if (!applies && end.isBefore(Instant.now().plus(NOTICE))) {
            certificate = Finding.warning(OWN, "it ends on " + end, renew);
        }
        Finding revocation = current
                ? Finding.ok(REVOCATION, "it is not revoked")
                : Finding.skipped(
                        REVOCATION, "it was not revoked when it last heard from the broker, which cannot be asked now");
        if (keys.isRevoked()) {
            revocation = Finding.failed(
                    REVOCATION,
                    identity.name() + " has been retired or revoked",
                    applies
                            ? renew
                            : "have an admin run `tutti agent enroll`, and put that folder in the place of this one");
        } else if (keys.directories().shutsOut(identity)) {
            revocation = Finding.failed(
                    REVOCATION, "the admin who enrolled it has been removed", "have an admin run `tutti org publish`");
        }
        return List.of(certificate, revocation);
    }

    private static X509Certificate decode(String certificate) {
        try {
            return Keys.decodeCertificate(certificate);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("a certificate that has been read once cannot be read again", e);
        }
    }
}
