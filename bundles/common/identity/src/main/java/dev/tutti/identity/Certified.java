package dev.tutti.identity;

import static java.util.Objects.requireNonNull;

import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;

/**
 * A signing key with the certificates that vouch for it.
 *
 * @param chain its own certificate first; the root is left out, unless it is the root
 */
public record Certified(Keys keys, List<String> chain) {
    public Certified {
        requireNonNull(keys);
        chain = List.copyOf(chain);
    }

    public static List<X509Certificate> decode(List<String> chain) throws GeneralSecurityException {
        List<X509Certificate> certificates = new ArrayList<>();
        for (String certificate : chain) {
            certificates.add(Keys.decodeCertificate(certificate));
        }
        return certificates;
    }
}
