package dev.tutti.protocol.bootstrap;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Keys;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Letter;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.util.List;

/**
 * An admin's answer to an application, sealed to the applicant's own key. Secrets follow in a grant, as for any gateway.
 *
 * @param chain see {@link Credentials}, as for {@code lobby} and {@code shared}; none if it is declined
 */
public record Answer(List<String> chain, List<String> lobby, List<Keys> shared) {
    public static final Answer DECLINED = new Answer(List.of(), List.of(), List.of());

    public Answer {
        chain = List.copyOf(chain);
        lobby = List.copyOf(lobby);
        shared = List.copyOf(shared);
    }

    /** Throws unless an admin of the applicant's own organisation has signed it. */
    public static Answer in(Letter letter, Application application) throws IOException {
        if (!letter.signer().has(Role.ADMIN)
                || !letter.topic().from().address().equals(application.agent().operators())) {
            throw new IOException(letter.signer().name() + " may not answer an application");
        }
        return letter.read(Answer.class);
    }

    /** Throws unless its certificate is for the signing key. */
    public Credentials credentialsFor(Keys signing, Keys own, Fleet fleet) throws GeneralSecurityException {
        Identity identity = fleet.identify(Certified.decode(chain));
        if (!identity.key().equals(Keys.idOf(signing.publicKey()))) {
            throw new CertificateException("the answer is for another key");
        }
        return new Credentials(identity.name(), new Certified(signing, chain), lobby, own, shared);
    }
}
