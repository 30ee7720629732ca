package dev.tutti.client.enrolment;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.jspecify.annotations.Nullable;

/** The X.509 certificates of a fleet. They carry few extensions, as a chain travels with every message. */
public final class Certificates {
    private static final Duration AUTHORITY_LIFE = Duration.ofDays(30 * 365);
    private static final Duration HOLDER_LIFE = Duration.ofDays(5 * 365);
    private static final Duration CLOCK_SKEW = Duration.ofDays(1);
    private static final SecureRandom SERIALS = new SecureRandom();

    private Certificates() {}

    public static Certified root(String name) {
        return issue(null, commonName(name + " root").build(), AUTHORITY_LIFE, authority(1));
    }

    /** A server's certificate, for these host names or IP addresses. */
    public static Certified broker(Certified root, List<String> hosts) {
        GeneralName[] names = hosts.stream()
                .map(host ->
                        new GeneralName(IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                .toArray(GeneralName[]::new);
        return issue(
                root,
                commonName("broker").build(),
                HOLDER_LIFE,
                certificate -> certificate
                        .addExtension(
                                Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
                        .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names)));
    }

    static Certified issuer(Certified root, String organisation) {
        return issue(root, commonName(organisation + " issuer").build(), AUTHORITY_LIFE, authority(0));
    }

    static Certified instance(Certified issuer, Instance instance) {
        X500Name subject = commonName(instance.address().toString())
                .addRDN(BCStyle.OU, instance.name())
                .build();
        Certified leaf = issue(
                issuer,
                subject,
                HOLDER_LIFE,
                certificate -> certificate.addExtension(
                        Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth)));
        return new Certified(
                leaf.keys(), List.of(leaf.chain().get(0), issuer.chain().get(0)));
    }

    private interface Extensions {
        void addTo(X509v3CertificateBuilder certificate) throws IOException;
    }

    private static Extensions authority(int levelsBelow) {
        return certificate -> certificate
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(levelsBelow))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
    }

    private static X500NameBuilder commonName(String name) {
        return new X500NameBuilder().addRDN(BCStyle.CN, name);
    }

    private static Certified issue(@Nullable Certified issuer, X500Name subject, Duration life, Extensions extensions) {
        Keys keys = Keys.generate();
        Instant from = Instant.now().minus(CLOCK_SKEW);
        try {
            X500Name issuerName = issuer == null
                    ? subject
                    : X500Name.getInstance(Keys.decodeCertificate(issuer.chain().get(0))
                            .getSubjectX500Principal()
                            .getEncoded());
            var certificate = new JcaX509v3CertificateBuilder(
                    issuerName,
                    new BigInteger(126, SERIALS),
                    Date.from(from),
                    Date.from(from.plus(life)),
                    subject,
                    Keys.decodePublic(keys.publicKey()));
            extensions.addTo(certificate);
            PrivateKey signer = Keys.decodePrivate((issuer == null ? keys : issuer.keys()).privateKey());
            byte[] der = certificate
                    .build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer))
                    .getEncoded();
            return new Certified(keys, List.of(Keys.encode(der)));
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("cannot issue a certificate for " + subject, e);
        }
    }
}
