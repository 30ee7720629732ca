package dev.tutti.protocol.trust;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Keys;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What an admin has given one instance since it was enrolled. It is sealed to that instance alone.
 *
 * @param chain see {@link Credentials}, as for {@code lobby} and {@code shared}
 * @param secrets by name
 * @param changed for each secret that it has ever been given, the version of the last change, a removal too
 */
public record Grant(
        long serial,
        List<String> chain,
        List<String> lobby,
        List<Keys> shared,
        Map<String, Secret> secrets,
        Map<String, Long> changed) {
    /** A value that only its instances may know. Its version says nothing of it. */
    public record Secret(long version, String value) {
        public Secret {
            requireNonNull(value);
        }

        @Override
        public String toString() {
            return "a secret of version " + version;
        }
    }

    public Grant {
        chain = List.copyOf(chain);
        lobby = List.copyOf(lobby);
        shared = List.copyOf(shared);
        secrets = new TreeMap<>(Map.copyOf(secrets));
        changed = new TreeMap<>(Map.copyOf(changed));
    }

    long lastChangeOf(String secret) {
        return changed.getOrDefault(secret, 0L);
    }

    /** Throws unless its certificate is for the same name and key. */
    Credentials applyTo(Credentials enrolled, Fleet fleet) throws GeneralSecurityException {
        Identity renewed = fleet.identify(Certified.decode(chain));
        if (!renewed.name().equals(enrolled.name())
                || !renewed.key().equals(Keys.idOf(enrolled.signing().keys().publicKey()))) {
            throw new CertificateException("the grant is for other credentials");
        }
        return new Credentials(
                enrolled.name(),
                new Certified(enrolled.signing().keys(), chain),
                lobby.isEmpty() ? enrolled.lobby() : lobby,
                enrolled.own(),
                Stream.concat(enrolled.shared().stream(), shared.stream())
                        .distinct()
                        .toList());
    }
}
