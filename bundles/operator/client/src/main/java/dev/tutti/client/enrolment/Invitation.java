package dev.tutti.client.enrolment;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.Home;
import dev.tutti.client.RefusedException;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.protocol.trust.SignedDirectory;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one file with which a person, or CI, joins an organisation. It holds private keys.
 *
 * @param issuer for an admin
 */
public record Invitation(
        Fleet fleet,
        List<SignedDirectory> directories,
        Credentials credentials,
        @Nullable Issuer issuer) {
    public Invitation {
        requireNonNull(fleet);
        directories = List.copyOf(directories);
        requireNonNull(credentials);
    }

    public static Invitation of(People.Entrant entrant, Keyring keyring) {
        return new Invitation(keyring.fleet(), keyring.directories().all(), entrant.credentials(), entrant.issuer());
    }

    /** Takes the place of an earlier credential for the organisation, unless that is an admin's. */
    public void acceptInto(Home home) throws IOException {
        String organisation = credentials.instance().address().organisation();
        if (Authority.isIn(home.authorityOf(organisation))) {
            throw new RefusedException(home.folder() + " holds an admin's keys for " + organisation
                    + ", which this would replace; set TUTTI_HOME to another folder");
        }
        home.join(fleet);
        for (SignedDirectory directory : directories) {
            home.learn(directory);
        }
        if (issuer != null) {
            Authority.adopt(home.authorityOf(organisation), issuer);
        }
        home.add(credentials);
    }
}
