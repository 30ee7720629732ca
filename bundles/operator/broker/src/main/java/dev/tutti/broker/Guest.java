package dev.tutti.broker;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Address;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;

/**
 * Who has logged in on a connection.
 *
 * @param root its organisation's, at that time
 * @param until the second at which the connection has to end
 */
record Guest(Identity identity, String root, long until) {
    private static final long LONGEST_VISIT_SECONDS = 60;

    static Guest of(List<X509Certificate> chain, Fleet fleet) throws GeneralSecurityException {
        Identity identity = fleet.identify(chain);
        return new Guest(
                identity,
                requireNonNull(fleet.organisations().get(identity.organisation())),
                isInLobby(identity) ? Math.min(identity.expires(), now() + LONGEST_VISIT_SECONDS) : identity.expires());
    }

    boolean isApplying() {
        return identity.instance().address().isBootstrap();
    }

    /** What its connections and storage count against. Those who are no members cannot use up the members' share. */
    String account() {
        return identity.organisation() + (isInLobby() ? " lobby" : isApplying() ? " bootstrap" : "");
    }

    boolean isInLobby() {
        return isInLobby(identity);
    }

    private static boolean isInLobby(Identity identity) {
        Address address = identity.instance().address();
        return address.equals(address.lobby());
    }

    boolean isOverdue() {
        return now() > until;
    }

    private static long now() {
        return Instant.now().getEpochSecond();
    }
}
