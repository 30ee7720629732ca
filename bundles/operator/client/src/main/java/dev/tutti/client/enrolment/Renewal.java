package dev.tutti.client.enrolment;

import dev.tutti.client.Home;
import dev.tutti.client.Locks;
import dev.tutti.protocol.trust.Keyring;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;

/** Renews an admin's own certificate without the broker, which would not let them in to do it. */
public final class Renewal {
    private Renewal() {}

    /** Does nothing unless it has ended. */
    public static void ofOwn(Home home, String organisation) throws IOException {
        Path folder = home.authorityOf(organisation);
        Keyring keyring = home.keyringOf(organisation);
        if (!Authority.isIn(folder)
                || keyring.identity().expires() > Instant.now().getEpochSecond()) {
            return;
        }
        Closeable lock = Locks.on(folder);
        try (lock) {
            Authority authority = Authority.open(folder);
            for (Member member : authority.members()) {
                if (member.identity().key().equals(keyring.identity().key())) {
                    Member renewed = authority.issuer().renew(member, Authority.USUAL_LIFE);
                    authority.put(renewed);
                    authority.save();
                    keyring.hear(
                            Grants.grant(authority, keyring, renewed, Grants.topicFor(renewed, keyring.self(), "own")));
                }
            }
        }
    }
}
