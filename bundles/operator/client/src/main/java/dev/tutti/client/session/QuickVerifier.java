package dev.tutti.client.session;

import java.security.InvalidKeyException;
import java.security.InvalidParameterException;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Security;
import java.security.SignatureException;
import java.security.SignatureSpi;
import java.security.interfaces.ECPublicKey;
import java.security.spec.ECPoint;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.DSADigestSigner;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.jspecify.annotations.Nullable;

/**
 * Checks P-256 signatures with Bouncy Castle, three times as fast as Java 17 does. Its whole provider would take
 * longer to load, and would be given private keys too, which stay with the JDK's constant-time code.
 */
final class QuickVerifier extends SignatureSpi {
    private static final String NAME = "TuttiQuickVerifier";
    private static final X9ECParameters CURVE = CustomNamedCurves.getByName("secp256r1");
    private static final ECDomainParameters DOMAIN = new ECDomainParameters(CURVE);

    private static final int MOST_KEYS = 32;

    /** A key that is used again and again, as an issuer's is, gathers tables that halve the work. */
    private static final Map<ECPoint, ECPublicKeyParameters> RECENT =
            Collections.synchronizedMap(new LinkedHashMap<>(MOST_KEYS, 1, true) {
                @Override
                protected boolean removeEldestEntry(Map.Entry<ECPoint, ECPublicKeyParameters> eldest) {
                    return size() > MOST_KEYS;
                }
            });

    private final DSADigestSigner signer = new DSADigestSigner(new ECDSASigner(), new SHA256Digest());

    /** For the rest of this process. Call it once. */
    static void install() {
        Security.insertProviderAt(new Offer(), 1);
    }

    private static final class Offer extends Provider {
        private static final long serialVersionUID = 1;

        Offer() {
            super(NAME, "1", "Verifies SHA256withECDSA on P-256");
            putService(new Service(this, "Signature", "SHA256withECDSA", QuickVerifier.class.getName(), null, null) {
                @Override
                public boolean supportsParameter(Object key) {
                    return key instanceof ECPublicKey point
                            && point.getParams().getOrder().equals(CURVE.getN());
                }

                @Override
                public Object newInstance(@Nullable Object none) {
                    return new QuickVerifier();
                }
            });
        }
    }

    @Override
    protected void engineInitVerify(PublicKey key) throws InvalidKeyException {
        try {
            signer.init(
                    false,
                    RECENT.computeIfAbsent(
                            ((ECPublicKey) key).getW(),
                            point -> new ECPublicKeyParameters(
                                    CURVE.getCurve().createPoint(point.getAffineX(), point.getAffineY()), DOMAIN)));
        } catch (IllegalArgumentException | ClassCastException e) {
            throw new InvalidKeyException(e);
        }
    }

    @Override
    protected void engineUpdate(byte one) {
        signer.update(one);
    }

    @Override
    protected void engineUpdate(byte[] bytes, int offset, int length) {
        signer.update(bytes, offset, length);
    }

    @Override
    protected boolean engineVerify(byte[] signature) {
        return signer.verifySignature(signature);
    }

    @Override
    protected void engineInitSign(PrivateKey key) throws InvalidKeyException {
        throw new InvalidKeyException(NAME + " does not sign");
    }

    @Override
    protected byte[] engineSign() throws SignatureException {
        throw new SignatureException(NAME + " does not sign");
    }

    @Override
    @Deprecated
    protected void engineSetParameter(String name, Object value) {
        throw new InvalidParameterException(name);
    }

    @Override
    @Deprecated
    protected Object engineGetParameter(String name) {
        throw new InvalidParameterException(name);
    }
}
