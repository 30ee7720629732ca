package dev.tutti.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.RefusedException;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The secret that opens the API. It never travels as a cookie, so no other site can make a browser send it. */
public final class Token {
    private static final String SCHEME = "Bearer ";

    private final String secret;

    private Token(String secret) {
        this.secret = secret;
    }

    /** Makes one the first time, for the file's owner alone. */
    public static Token keptIn(Path file) throws IOException {
        if (!Files.exists(file)) {
            byte[] random = new byte[24];
            new SecureRandom().nextBytes(random);
            Disk.REAL.replace(file, (HexFormat.of().formatHex(random) + "\n").getBytes(UTF_8));
        }
        String secret = new String(Files.readAllBytes(file), UTF_8).strip();
        if (!secret.matches("[\\w.~-]{32,256}")) {
            throw new RefusedException(
                    file + " must hold 32 to 256 letters and digits; delete it to have a new token made");
        }
        return new Token(secret);
    }

    public String secret() {
        return secret;
    }

    boolean isIn(String authorization) {
        return authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && MessageDigest.isEqual(
                        authorization.substring(SCHEME.length()).getBytes(UTF_8), secret.getBytes(UTF_8));
    }
}
