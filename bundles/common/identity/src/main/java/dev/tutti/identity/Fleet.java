package dev.tutti.identity;

import static java.util.Objects.requireNonNull;

import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertPathValidator;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.PKIXParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The organisations that share a broker. It holds no secret.
 *
 * @param brokers URLs of the one broker or cluster, tried in order
 * @param brokerRoot the certificate that vouches for the broker, which is no organisation's root
 * @param organisations each one's root certificate
 */
public record Fleet(List<String> brokers, String brokerRoot, Map<String, String> organisations) {
    public static final String FILE = "fleet.json";

    public Fleet {
        brokers = List.copyOf(brokers);
        if (brokers.isEmpty()) {
            throw new IllegalArgumentException("the fleet lists no broker");
        }
        requireNonNull(brokerRoot);
        organisations = Collections.unmodifiableMap(new TreeMap<>(organisations));
    }

    public static Fleet readFrom(Path folder) throws IOException {
        return Json.read(Fleet.class, folder.resolve(FILE));
    }

    public void writeTo(Path folder) throws IOException {
        Disk.REAL.replace(folder.resolve(FILE), Json.write(this));
    }

    /**
     * Says whose chain this is. An address counts only under the root of its own organisation. The chain is judged
     * as of the day it was issued, so that neither a wrong clock nor a later expiry undoes what it signed.
     */
    public Identity identify(List<X509Certificate> chain) throws GeneralSecurityException {
        Identity claimed = Identity.of(chain);
        X509Certificate root = rootOf(claimed.organisation());
        var parameters = new PKIXParameters(Set.of(new TrustAnchor(root, null)));
        parameters.setRevocationEnabled(false);
        parameters.setDate(chain.get(0).getNotBefore());
        CertPathValidator.getInstance("PKIX")
                .validate(CertificateFactory.getInstance("X.509").generateCertPath(chain), parameters);
        return claimed;
    }

    /** Short enough to read out over the telephone. */
    public static String fingerprintOf(String root) {
        return Digests.of(root).substring(0, 32).replaceAll("(.{4})(?!$)", "$1-");
    }

    public X509Certificate rootOf(String organisation) throws GeneralSecurityException {
        String root = organisations.get(organisation);
        if (root == null) {
            throw new CertificateException("the organisation '" + organisation + "' is not in the fleet");
        }
        return Keys.decodeCertificate(root);
    }
}
