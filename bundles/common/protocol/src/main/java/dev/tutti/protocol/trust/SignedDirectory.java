package dev.tutti.protocol.trust;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import dev.tutti.identity.Address;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Keys;
import dev.tutti.protocol.Jws;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.util.stream.Stream;

/**
 * A directory, with the compact JWS in which anyone can pass it on.
 *
 * @param signer the id of an issuing key, or {@link #ROOT}
 */
public record SignedDirectory(String signer, String jws, Directory directory) {
    public static final String ROOT = "root";

    /** Room for about 12,000 revocations. Every gateway of the fleet holds each directory in memory. */
    public static final int MAX_BYTES = 1 << 20;

    private static final int SHORTEST_KEY = 120;
    private static final int SHORTEST_ID = 20;

    public static SignedDirectory sign(Directory directory, Certified authority) throws IOException {
        try {
            X509Certificate certificate =
                    Keys.decodeCertificate(authority.chain().get(0));
            Jws jws = Jws.sign(
                    Jws.Header.of(authority.chain().subList(0, 1)),
                    Json.write(directory),
                    new ECDSASigner(Keys.decodePrivate(authority.keys().privateKey())));
            boolean isRoot = certificate.getSubjectX500Principal().equals(certificate.getIssuerX500Principal());
            return new SignedDirectory(isRoot ? ROOT : Keys.idOf(certificate), checkSize(jws.compact()), directory);
        } catch (JOSEException | GeneralSecurityException e) {
            throw new IOException("cannot sign the directory: " + e.getMessage(), e);
        }
    }

    /** Throws unless it is signed by its organisation's root in the fleet file, or by an issuer under that. */
    public static SignedDirectory verify(String text, Fleet fleet) throws IOException {
        try {
            Jws jws = Jws.ofCompact(checkSize(text));
            X509Certificate signer = Keys.decodeCertificate(
                    requireNonNull(jws.header().x5c(), "it has no certificate").get(0));
            Directory directory = Json.readReceived(Directory.class, jws.payload());
            X509Certificate root = fleet.rootOf(directory.organisation());
            signer.verify(root.getPublicKey());
            if (signer.getBasicConstraints() < 0
                    || !jws.isSignedBy(new ECDSAVerifier((ECPublicKey) signer.getPublicKey()))) {
                throw new IOException("the directory is not signed by an issuer");
            }
            checkEntries(directory);
            return new SignedDirectory(signer.equals(root) ? ROOT : Keys.idOf(signer), text, directory);
        } catch (JOSEException | GeneralSecurityException | RuntimeException e) {
            throw new IOException("not a valid directory: " + e.getMessage(), e);
        }
    }

    /** Many short entries would take far more of the heap than their bytes. */
    private static void checkEntries(Directory directory) throws IOException {
        Stream<String> keys = directory.addresses().values().stream().map(Directory.Epoch::key);
        if (keys.anyMatch(key -> key.length() < SHORTEST_KEY)
                || Stream.concat(directory.revoked().stream(), directory.kept().stream())
                        .anyMatch(id -> id.length() < SHORTEST_ID)) {
            throw new IOException("the directory lists something that is no key");
        }
    }

    private static String checkSize(String jws) throws IOException {
        if (jws.length() > MAX_BYTES) {
            throw new IOException("the directory is over the limit of 1 MiB");
        }
        return jws;
    }

    public String organisation() {
        return directory.organisation();
    }

    /** Anyone may publish it, under their own address. */
    public Message messageFrom(Address publisher) {
        return new Message(
                Topic.DIRECTORY.replace("#", publisher + "/" + organisation() + "/" + signer),
                jws.getBytes(US_ASCII),
                true);
    }
}
