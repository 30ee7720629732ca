package dev.tutti.identity;

import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.naming.ldap.Rdn;

/**
 * What a certificate says of its holder.
 *
 * @param key the id of the signing key, which a renewal keeps
 * @param issuer the id of the key that has certified it
 * @param expires in seconds since the epoch
 * @param person the same for all of one person's credentials; nothing for a gateway
 * @param deployments the only ones that a lent credential is good for; none for any other
 */
public record Identity(
        String name,
        String key,
        String issuer,
        long expires,
        String person,
        List<String> roles,
        List<String> deployments) {
    public static final String PERSON = "tutti:person/";
    public static final String ROLE = "tutti:role/";
    public static final String DEPLOYMENT = "tutti:deployment/";

    /** Reads a holder's certificate and its issuer's, and believes them. {@link Fleet#identify} checks. */
    public static Identity of(List<X509Certificate> chain) throws CertificateException {
        if (chain.size() < 2) {
            throw new CertificateException("the certificate comes without its issuer's");
        }
        X509Certificate own = chain.get(0);
        List<String> claims = Objects.requireNonNullElse(own.getSubjectAlternativeNames(), List.<List<?>>of()).stream()
                .map(name -> String.valueOf(name.get(1)))
                .toList();
        return new Identity(
                subject(own).toString(),
                Keys.idOf(own),
                Keys.idOf(chain.get(1)),
                own.getNotAfter().toInstant().getEpochSecond(),
                String.join("", after(PERSON, claims)),
                after(ROLE, claims),
                after(DEPLOYMENT, claims));
    }

    private static List<String> after(String prefix, List<String> claims) {
        return claims.stream()
                .filter(claim -> claim.startsWith(prefix))
                .map(claim -> claim.substring(prefix.length()))
                .toList();
    }

    private static Instance subject(X509Certificate certificate) throws CertificateException {
        String subject = certificate.getSubjectX500Principal().getName();
        try {
            Map<String, String> parts = new HashMap<>();
            for (Rdn part : new LdapName(subject).getRdns()) {
                if (part.size() > 1 || parts.put(part.getType(), part.getValue().toString()) != null) {
                    throw new InvalidNameException("it is ambiguous");
                }
            }
            return new Instance(Address.parse(parts.getOrDefault("CN", "")), parts.getOrDefault("OU", ""));
        } catch (InvalidNameException | IllegalArgumentException e) {
            throw new CertificateException("'" + subject + "' names no instance", e);
        }
    }

    public Instance instance() {
        return Instance.parse(name);
    }

    public String organisation() {
        return name.substring(name.indexOf('@') + 1);
    }

    /** The person, as {@code name@organisation}. */
    public String who() {
        return person + "@" + organisation();
    }

    public boolean isLent() {
        return !deployments.isEmpty();
    }

    /** Whether it has a role for all of its organisation's affairs. */
    public boolean has(Role role) {
        return !isLent() && (roles.contains(role.toString()) || roles.contains(Role.ADMIN.toString()));
    }

    public boolean mayDeploy(DeploymentId deployment) {
        return deployment.owner().equals(organisation())
                && (deployment.holdsSettings()
                        ? has(Role.ADMIN)
                        : has(Role.DEPLOY) || deployments.contains(deployment.id()));
    }
}
