package dev.tutti.client.enrolment;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An admin's own key, with which they certify the organisation's gateways and people.
 *
 * @param root the certificate that stands for the organisation in a fleet file
 */
public record Issuer(String organisation, String root, Certified signing) {
    static Issuer under(Certified root, String organisation) {
        return new Issuer(organisation, root.chain().get(0), Certificates.issuer(root, organisation));
    }

    String id() {
        return Keys.idOf(signing.keys().publicKey());
    }

    /**
     * Certifies a signing key, for the first time or again.
     *
     * @param claims see {@link Identity}; a lent or bootstrap one gets no way into the lobby, as it is never renewed
     */
    Member certify(Instance instance, String key, List<String> claims, Duration life, Particulars particulars)
            throws IOException {
        String issuer = signing.chain().get(0);
        String certificate = Certificates.holder(signing, instance, key, claims, life);
        try {
            Identity identity = Identity.of(Certified.decode(List.of(certificate, issuer)));
            String lobby = identity.isLent() || instance.address().isBootstrap()
                    ? ""
                    : Certificates.holder(
                            signing,
                            new Instance(instance.address().lobby(), identity.key()),
                            key,
                            List.of(),
                            Certificates.AUTHORITY_LIFE);
            List<String> serials = new ArrayList<>(particulars.serials());
            for (String each : lobby.isEmpty() ? List.of(certificate) : List.of(certificate, lobby)) {
                serials.add(id() + " "
                        + Keys.decodeCertificate(each).getSerialNumber().toString(16));
            }
            return new Member(
                    identity,
                    certificate,
                    lobby,
                    issuer,
                    serials,
                    particulars.ownKey(),
                    particulars.labels(),
                    particulars.ownIssuer(),
                    "");
        } catch (GeneralSecurityException e) {
            throw new IOException("the issuing key cannot be used: " + e.getMessage(), e);
        }
    }

    Member renew(Member member, Duration life) throws IOException {
        try {
            Identity identity = member.identity();
            String key = Keys.encode(
                    Keys.decodeCertificate(member.certificate()).getPublicKey().getEncoded());
            var same = new Particulars(member.serials(), member.ownKey(), member.labels(), member.ownIssuer());
            List<String> claims = claims(identity.person(), identity.roles(), identity.deployments());
            return certify(member.instance(), key, claims, life, same).startingFrom(member.enrolledAs());
        } catch (GeneralSecurityException e) {
            throw new IOException("the certificate of " + member.instance() + " is damaged", e);
        }
    }

    static List<String> claims(String person, Collection<?> roles, List<String> deployments) {
        return Stream.of(
                        Stream.of(person).filter(name -> !name.isEmpty()).map(name -> Identity.PERSON + name),
                        roles.stream().map(role -> Identity.ROLE + role),
                        deployments.stream().map(id -> Identity.DEPLOYMENT + id))
                .flatMap(claims -> claims)
                .toList();
    }

    /** What no certificate says of a {@link Member}. */
    record Particulars(List<String> serials, String ownKey, Map<String, String> labels, String ownIssuer) {}
}
