package dev.tutti.client.enrolment;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.CertificateList;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.jspecify.annotations.Nullable;

/** The X.509 certificates of a fleet. They carry few extensions, as a chain travels with every message. */
public final class Certificates {
    static final Duration AUTHORITY_LIFE = Duration.ofDays(30 * 365);

    private static final Duration CLOCK_SKEW = Duration.ofDays(1);
    private static final SecureRandom SERIALS = new SecureRandom();

    private Certificates() {}

    public static Certified root(String name) {
        return withNewKey(null, commonName(name + " root").build(), AUTHORITY_LIFE, authority(1));
    }

    /** A server's certificate, for these host names or IP addresses. */
    public static Certified broker(Certified root, List<String> hosts) {
        GeneralName[] names = hosts.stream()
                .map(host ->
                        new GeneralName(IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                .toArray(GeneralName[]::new);
        return withNewKey(
                root,
                commonName("broker").build(),
                Authority.USUAL_LIFE,
                certificate -> certificate
                        .addExtension(
                                Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
                        .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names)));
    }

    /** A client's certificate that stands for no address. */
    public static Certified client(Certified root, String name) {
        return withNewKey(
                root,
                commonName(name).build(),
                AUTHORITY_LIFE,
                certificate -> certificate.addExtension(
                        Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth)));
    }

    /** Each has a name of its own, by which brokers find its revocation list. */
    static Certified issuer(Certified root, String organisation) {
        X500Name name = commonName(organisation + " issuer")
                .addRDN(BCStyle.OU, Long.toHexString(SERIALS.nextLong()))
                .build();
        return withNewKey(root, name, AUTHORITY_LIFE, authority(0));
    }

    /** A client's certificate. Its claims are URIs, see {@link Identity}. */
    static String holder(Certified issuer, Instance instance, String key, List<String> claims, Duration life) {
        X500Name subject = commonName(instance.address().toString())
                .addRDN(BCStyle.OU, instance.name())
                .build();
        GeneralName[] names = claims.stream()
                .map(claim -> new GeneralName(GeneralName.uniformResourceIdentifier, claim))
                .toArray(GeneralName[]::new);
        return issue(issuer, subject, key, life, certificate -> {
            certificate.addExtension(
                    Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_clientAuth));
            if (names.length > 0) {
                certificate.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
            }
        });
    }

    /** It does not expire while its issuer lasts: a broker would then refuse everyone. */
    static String revocationList(Certified issuer, List<BigInteger> serials) throws IOException {
        Instant from = Instant.now().minus(CLOCK_SKEW);
        try {
            var list = new X509v2CRLBuilder(nameOf(issuer), Date.from(from))
                    .setNextUpdate(Date.from(from.plus(AUTHORITY_LIFE)));
            serials.forEach(serial -> list.addCRLEntry(serial, Date.from(from), CRLReason.unspecified));
            return Keys.encode(list.build(signer(issuer)).getEncoded());
        } catch (GeneralSecurityException | OperatorCreationException e) {
            throw new IOException("cannot sign a revocation list: " + e.getMessage(), e);
        }
    }

    static List<BigInteger> serialsIn(String revocationList) throws IOException {
        return Stream.of(CertificateList.getInstance(
                                ASN1Primitive.fromByteArray(Base64.getDecoder().decode(revocationList)))
                        .getRevokedCertificates())
                .map(entry -> entry.getUserCertificate().getValue())
                .toList();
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

    private static Certified withNewKey(
            @Nullable Certified issuer, X500Name subject, Duration life, Extensions extensions) {
        Keys keys = Keys.generate();
        Certified signer = issuer != null ? issuer : new Certified(keys, List.of());
        return new Certified(keys, List.of(issue(signer, subject, keys.publicKey(), life, extensions)));
    }

    /** An issuer with no certificate yet is signing its own. */
    private static String issue(Certified issuer, X500Name subject, String key, Duration life, Extensions extensions) {
        Instant now = Instant.now();
        try {
            var certificate = new JcaX509v3CertificateBuilder(
                    issuer.chain().isEmpty() ? subject : nameOf(issuer),
                    new BigInteger(126, SERIALS),
                    Date.from(now.minus(CLOCK_SKEW)),
                    Date.from(now.plus(life)),
                    subject,
                    Keys.decodePublic(key));
            extensions.addTo(certificate);
            return Keys.encode(certificate.build(signer(issuer)).getEncoded());
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("cannot issue a certificate for " + subject, e);
        }
    }

    private static X500Name nameOf(Certified issuer) throws GeneralSecurityException {
        return X500Name.getInstance(Keys.decodeCertificate(issuer.chain().get(0))
                .getSubjectX500Principal()
                .getEncoded());
    }

    private static ContentSigner signer(Certified issuer) throws GeneralSecurityException, OperatorCreationException {
        return new JcaContentSignerBuilder("SHA256withECDSA")
                .build(Keys.decodePrivate(issuer.keys().privateKey()));
    }
}
