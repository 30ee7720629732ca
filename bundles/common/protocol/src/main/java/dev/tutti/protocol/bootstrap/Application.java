package dev.tutti.protocol.bootstrap;

import static java.util.Objects.requireNonNull;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.crypto.utils.ECChecks;
import com.nimbusds.jose.jwk.Curve;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.identity.Names;
import dev.tutti.protocol.Jws;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.interfaces.ECPublicKey;
import java.util.Map;
import java.util.TreeMap;

/**
 * A gateway asks to be enrolled. Its envelope shows only that it has the image, so it signs this with its own key too.
 *
 * @param bootstrap the identity that it applies with
 * @param name the instance that it wants to be, or nothing for the next number
 * @param facts by which a person can tell which machine it is; its own word
 * @param signingKey the public key to certify
 * @param ownKey seals the answer to it
 */
public record Application(
        String bootstrap,
        String name,
        Map<String, String> labels,
        Map<String, String> facts,
        String signingKey,
        String ownKey) {
    /** Of its signed form. Whoever has the image can apply, and an admin's machine reads all applications at once. */
    public static final int MAX_BYTES = 16 << 10;

    /** As it travels: a compact JWS. */
    public record Signed(String jws) {}

    public Application {
        Instance applicant = Instance.parse(bootstrap);
        name = name.isEmpty() ? name : new Instance(applicant.address(), name).name();
        labels = new TreeMap<>(Map.copyOf(labels));
        labels.keySet().forEach(label -> Names.check("label", label));
        facts = new TreeMap<>(Map.copyOf(facts));
        requireNonNull(signingKey);
        requireNonNull(ownKey);
    }

    /** The id of its signing key. */
    public String key() {
        return Keys.idOf(signingKey);
    }

    /** That id, as people compare it. */
    public String fingerprint() {
        return key().replaceAll("(.{4})(?!$)", "$1-");
    }

    public Topic topic() {
        return Bootstrap.applicationTopic(Instance.parse(bootstrap), key());
    }

    public Address agent() {
        return Bootstrap.agentOf(Instance.parse(bootstrap));
    }

    public Signed signedWith(Keys signing) throws IOException {
        try {
            Jws jws = Jws.sign(
                    Jws.Header.of(null), Json.write(this), new ECDSASigner(Keys.decodePrivate(signing.privateKey())));
            return new Signed(checkSize(jws.compact()));
        } catch (JOSEException | GeneralSecurityException e) {
            throw new IOException("cannot sign the application: " + e.getMessage(), e);
        }
    }

    /** Throws unless it is signed by the key in it, and for the letter's topic. */
    public static Application in(Letter letter) throws IOException {
        try {
            Jws jws = Jws.ofCompact(checkSize(letter.read(Signed.class).jws()));
            Application application = Json.read(Application.class, jws.payload());
            // One key that nothing can be sealed to would keep admins from publishing any grant.
            usable(application.ownKey());
            if (!jws.isSignedBy(new ECDSAVerifier(usable(application.signingKey())))
                    || !application.topic().equals(letter.topic())) {
                throw new IOException("the application is not signed by its own key, for this topic");
            }
            return application;
        } catch (JOSEException | GeneralSecurityException | RuntimeException e) {
            throw new IOException("not a valid application: " + e.getMessage(), e);
        }
    }

    private static ECPublicKey usable(String encoded) throws GeneralSecurityException {
        ECPublicKey key = Keys.decodePublic(encoded);
        if (!Curve.P_256.equals(Curve.forECParameterSpec(key.getParams()))
                || !ECChecks.isPointOnCurve(key, key.getParams())
                || !Keys.encode(key.getEncoded()).equals(encoded)) {
            throw new GeneralSecurityException("a key is not one of P-256");
        }
        return key;
    }

    private static String checkSize(String jws) throws IOException {
        if (jws.length() > MAX_BYTES) {
            throw new IOException("the application is over the limit of 16 KiB; use fewer or shorter labels");
        }
        return jws;
    }
}
