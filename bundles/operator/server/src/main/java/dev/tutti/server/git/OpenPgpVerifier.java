package dev.tutti.server.git;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.openpgp.PGPSignatureException;
import org.bouncycastle.openpgp.api.OpenPGPCertificate;
import org.bouncycastle.openpgp.api.OpenPGPDetachedSignatureProcessor;
import org.bouncycastle.openpgp.api.OpenPGPSignature;
import org.eclipse.jgit.lib.GpgConfig;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.SignatureVerifier;

/** Trusts these keys and no others. JGit's own verifier goes by whatever is in the user's keyring. */
record OpenPgpVerifier(List<OpenPGPCertificate> certificates) implements SignatureVerifier {
    private static final Duration CLOCKS_DIFFER_BY = Duration.ofHours(1);

    @Override
    public SignatureVerification verify(Repository repository, GpgConfig config, byte[] data, byte[] signature)
            throws IOException {
        var processor = new OpenPGPDetachedSignatureProcessor()
                .verifyNotAfter(Date.from(Instant.now().plus(CLOCKS_DIFFER_BY)))
                .addSignatures(new ByteArrayInputStream(signature));
        certificates.forEach(processor::addVerificationCertificate);
        boolean valid =
                processor.process(new ByteArrayInputStream(data)).stream().anyMatch(OpenPgpVerifier::holds);
        return new SignatureVerification(
                getName(), null, null, null, null, valid, false, valid ? TrustLevel.FULL : TrustLevel.NEVER, null);
    }

    /** A signer chooses the date, so the key must be neither revoked nor expired now. */
    private static boolean holds(OpenPGPSignature.OpenPGPDocumentSignature signature) {
        try {
            return signature.isValid()
                    && signature.getIssuer().isBound()
                    && signature.getIssuerCertificate().getPrimaryKey().isBound();
        } catch (PGPSignatureException invalid) {
            return false;
        }
    }

    @Override
    public String getName() {
        return "openpgp";
    }

    @Override
    public void clear() {}
}
