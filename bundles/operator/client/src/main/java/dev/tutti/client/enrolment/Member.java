package dev.tutti.client.enrolment;

import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import java.util.List;
import java.util.Map;

/**
 * One gateway, or one credential of a person, as its organisation's admins know it.
 *
 * @param lobby its certificate for the lobby, or nothing
 * @param issuerCertificate of the key that has signed both
 * @param serials of all the certificates that it has had, each after its issuer's id and a space
 * @param ownKey seals grants to it
 * @param ownIssuer the id of an admin's issuing key, or nothing
 * @param enrolledAs see {@link Grants#fingerprint}: with that, it needs no grant
 */
public record Member(
        Identity identity,
        String certificate,
        String lobby,
        String issuerCertificate,
        List<String> serials,
        String ownKey,
        Map<String, String> labels,
        String ownIssuer,
        String enrolledAs) {
    public Instance instance() {
        return identity.instance();
    }

    public boolean isPerson() {
        return !identity.person().isEmpty();
    }

    /** It has had more than its first certificate and that for the lobby. */
    boolean hasBeenRenewed() {
        return serials.size() > 2;
    }

    List<String> chain() {
        return List.of(certificate, issuerCertificate);
    }

    List<String> lobbyChain() {
        return lobby.isEmpty() ? List.of() : List.of(lobby, issuerCertificate);
    }

    Member startingFrom(String fingerprint) {
        return new Member(
                identity, certificate, lobby, issuerCertificate, serials, ownKey, labels, ownIssuer, fingerprint);
    }
}
