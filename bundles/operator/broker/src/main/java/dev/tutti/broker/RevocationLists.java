package dev.tutti.broker;

import dev.tutti.identity.Keys;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Directory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The X.509 revocation lists in a fleet's directories. OpenSSL lets nobody in whose issuer has none. */
record RevocationLists(List<X509CRL> lists) {
    static RevocationLists of(Directories directories) {
        return new RevocationLists(directories.all().stream()
                .flatMap(each -> listIn(each.directory()).stream())
                .toList());
    }

    /** OpenSSL finds a list by its issuer's name, so one in another organisation's name would shut that one out. */
    private static Optional<X509CRL> listIn(Directory directory) {
        try {
            var list = (X509CRL) CertificateFactory.getInstance("X.509")
                    .generateCRL(new ByteArrayInputStream(Base64.getDecoder().decode(directory.crl())));
            String own = "OU=[0-9a-f]+,CN=" + Pattern.quote(directory.organisation()) + " issuer";
            return Optional.ofNullable(list).filter(any -> issuerOf(list).matches(own));
        } catch (GeneralSecurityException | IllegalArgumentException none) {
            return Optional.empty();
        }
    }

    private static String issuerOf(X509CRL list) {
        return list.getIssuerX500Principal().getName();
    }

    List<String> encoded() throws IOException {
        List<String> encoded = new ArrayList<>();
        for (X509CRL list : lists) {
            try {
                encoded.add(Keys.encode(list.getEncoded()));
            } catch (GeneralSecurityException e) {
                throw new IOException("a revocation list is damaged: " + e.getMessage(), e);
            }
        }
        return encoded;
    }

    /** Whether these refuse someone whom the earlier ones let in. */
    boolean refuseMoreThan(RevocationLists earlier) {
        return earlier.lists.stream()
                .anyMatch(old -> lists.stream()
                        .noneMatch(list -> issuerOf(list).equals(issuerOf(old))
                                && serialsIn(old).containsAll(serialsIn(list))));
    }

    private static Set<BigInteger> serialsIn(X509CRL list) {
        Set<BigInteger> serials = new HashSet<>();
        Optional.ofNullable(list.getRevokedCertificates())
                .ifPresent(entries -> entries.forEach(entry -> serials.add(entry.getSerialNumber())));
        return serials;
    }
}
