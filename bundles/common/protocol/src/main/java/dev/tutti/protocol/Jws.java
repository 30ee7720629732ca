package dev.tutti.protocol;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.JWSVerifier;
import com.nimbusds.jose.util.Base64URL;
import dev.tutti.storage.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An ES256 signature with what it covers. Nimbus would load a second JSON library to read or write its header. */
public final class Jws {
    private static final JWSHeader ES256 = new JWSHeader(JWSAlgorithm.ES256);

    /** Its certificates are decoded before any signature is checked. A usual one has under a tenth of this. */
    private static final int LONGEST_HEADER = 20_000;

    /** The last three parameters are those of a {@link Letter}. */
    public record Header(
            String alg,
            @Nullable List<String> crit,
            @Nullable List<String> x5c,
            @Nullable String topic,
            @Nullable String incarnation,
            @Nullable String sequence) {
        public Header {
            if (!JWSAlgorithm.ES256.getName().equals(alg) || crit != null) {
                throw new IllegalArgumentException("it is signed with another algorithm");
            }
        }

        public static Header of(@Nullable List<String> chain) {
            return new Header(JWSAlgorithm.ES256.getName(), null, chain, null, null, null);
        }

        Header about(Letter letter) {
            Stamp stamp = letter.stamp();
            return new Header(
                    alg, crit, x5c, letter.topic().toString(), stamp.incarnation(), Long.toString(stamp.sequence()));
        }
    }

    private final Header header;
    private final byte[] json;
    private final byte[] payload;
    private final Base64URL signature;

    private Jws(Header header, byte[] json, byte[] payload, Base64URL signature) {
        this.header = header;
        this.json = json;
        this.payload = payload;
        this.signature = signature;
    }

    public static Jws sign(Header header, byte[] payload, JWSSigner signer) throws JOSEException {
        byte[] json = Json.writeBare(header);
        return new Jws(
                header,
                json,
                payload,
                signer.sign(ES256, signingInput(json, payload).getBytes(US_ASCII)));
    }

    public static Jws ofCompact(String text) throws IOException {
        String[] parts = text.split("\\.", 4);
        if (parts.length != 3) {
            throw new IOException("it is not a JWS");
        }
        Base64.Decoder decoder = Base64.getUrlDecoder();
        return read(decoder.decode(parts[0]), decoder.decode(parts[1]), new Base64URL(parts[2]));
    }

    static Jws ofFrame(byte[] frame) throws IOException {
        var lines = new ByteArrayInputStream(frame);
        byte[] header = Frames.line(lines).getBytes(UTF_8);
        var signature = new Base64URL(Frames.line(lines));
        return read(header, lines.readAllBytes(), signature);
    }

    private static Jws read(byte[] json, byte[] payload, Base64URL signature) throws IOException {
        return new Jws(headerIn(json, Header.class), json, payload, signature);
    }

    static <T extends Record> T headerIn(byte[] json, Class<T> type) throws IOException {
        if (json.length > LONGEST_HEADER) {
            throw new IOException("its header is over the limit of " + LONGEST_HEADER + " bytes");
        }
        return Json.readBare(type, json);
    }

    public String compact() {
        return signingInput(json, payload) + "." + signature;
    }

    byte[] frame() {
        return Frames.join(payload, new String(json, UTF_8), signature);
    }

    public Header header() {
        return header;
    }

    public byte[] payload() {
        return payload;
    }

    public boolean isSignedBy(JWSVerifier verifier) throws JOSEException {
        return verifier.verify(ES256, signingInput(json, payload).getBytes(US_ASCII), signature);
    }

    private static String signingInput(byte[] header, byte[] payload) {
        return Frames.base64(header) + "." + Frames.base64(payload);
    }
}
