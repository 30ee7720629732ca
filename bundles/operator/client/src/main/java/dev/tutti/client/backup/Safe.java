package dev.tutti.client.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.storage.Json;
import dev.tutti.storage.UnknownFormatException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.security.Provider;
import java.security.SecureRandom;
import java.util.Set;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.cms.CMSAlgorithm;
import org.bouncycastle.cms.CMSAuthEnvelopedDataParser;
import org.bouncycastle.cms.CMSAuthEnvelopedDataStreamGenerator;
import org.bouncycastle.cms.CMSException;
import org.bouncycastle.cms.PasswordRecipient;
import org.bouncycastle.cms.PasswordRecipientId;
import org.bouncycastle.cms.RecipientInformation;
import org.bouncycastle.cms.jcajce.JceCMSContentEncryptorBuilder;
import org.bouncycastle.cms.jcajce.JcePasswordAuthEnvelopedRecipient;
import org.bouncycastle.cms.jcajce.JcePasswordRecipientInfoGenerator;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.operator.OutputAEADEncryptor;

/**
 * A line with the format version, then CMS authenticated-enveloped data (RFC 5083) under a passphrase (RFC 3211):
 * AES-256-GCM, and PBKDF2 with HMAC-SHA-256.
 */
final class Safe {
    private static final String NAME = "tutti backup ";
    private static final int LONGEST_LINE = 24;
    private static final int ITERATIONS = 600_000;
    private static final int SALT_BYTES = 16;
    private static final int TAG_BITS = 96;
    private static final ASN1ObjectIdentifier CIPHER = CMSAlgorithm.AES256_GCM;

    /** Java's own GCM would hold the whole of a file in memory to decrypt it. */
    private static final Provider STREAMING = new BouncyCastleProvider();

    private Safe() {}

    /** Closing what it returns ends the encrypted data. */
    static OutputStream lock(OutputStream out, char[] passphrase) throws IOException {
        out.write((NAME + Json.FORMAT + "\n").getBytes(US_ASCII));
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        var generator = new CMSAuthEnvelopedDataStreamGenerator();
        generator.addRecipientInfoGenerator(new JcePasswordRecipientInfoGenerator(CMSAlgorithm.AES256_CBC, passphrase)
                .setProvider(STREAMING)
                .setPasswordConversionScheme(PasswordRecipient.PKCS5_SCHEME2_UTF8)
                .setPRF(PasswordRecipient.PRF.HMacSHA256)
                .setSaltAndIterationCount(salt, ITERATIONS));
        try {
            return generator.open(out, (OutputAEADEncryptor) new JceCMSContentEncryptorBuilder(CIPHER)
                    .setProvider(STREAMING)
                    .build());
        } catch (CMSException e) {
            throw new IOException("cannot encrypt: " + e.getMessage(), e);
        }
    }

    /** Reads the first line, and returns the version in it; 0 if this is no backup. */
    static int formatOf(InputStream in) throws IOException {
        var line = new StringBuilder();
        for (int next = in.read(); next > '\n' && line.length() < LONGEST_LINE; next = in.read()) {
            line.append((char) next);
        }
        return line.toString().matches(NAME + "\\d{1,6}") ? Integer.parseInt(line.substring(NAME.length())) : 0;
    }

    /** What it returns is not to be trusted until it has been read to its end. */
    static InputStream unlock(InputStream in, char[] passphrase, Path shown) throws IOException {
        int format = formatOf(in);
        if (format == 0) {
            throw new RefusedException(shown + " is not a file from `tutti org backup`");
        }
        UnknownFormatException.check(format);
        RecipientInformation recipient;
        try {
            recipient = requireNonNull(
                    new CMSAuthEnvelopedDataParser(in).getRecipientInfos().get(new PasswordRecipientId()));
        } catch (CMSException | IOException | RuntimeException e) {
            throw damaged(shown);
        }
        try {
            return recipient
                    .getContentStream(new JcePasswordAuthEnvelopedRecipient(passphrase)
                            .setProvider(STREAMING)
                            .setPasswordConversionScheme(PasswordRecipient.PKCS5_SCHEME2_UTF8)
                            .setAllowedContentAlgorithms(Set.of(CIPHER))
                            .setMinimumTagSize(TAG_BITS))
                    .getContentStream();
        } catch (CMSException | RuntimeException e) {
            throw new RefusedException(
                    "the passphrase does not open " + shown + "; if it is the right one, the file is damaged");
        } catch (IOException e) {
            throw damaged(shown);
        }
    }

    static RefusedException damaged(Path shown) {
        return new RefusedException(shown + " is damaged or cut short, and nothing was restored; use another copy");
    }
}
