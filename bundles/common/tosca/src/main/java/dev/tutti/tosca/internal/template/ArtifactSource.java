package dev.tutti.tosca.internal.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.tosca.internal.load.Location;
import dev.tutti.tosca.internal.yaml.Element;
import dev.tutti.tosca.model.EvaluationException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks an artifact's checksum and URL. No problem quotes a URL, which may hold secrets. */
final class ArtifactSource {
    private static final int LONGEST_NAME = 255;
    private static final int LAST_PORT = 0xffff;

    private ArtifactSource() {}

    /** The SHA-256 checksum; null if there is none, or one of another kind. */
    static @Nullable String checksum(Element definition) {
        Element checksum = definition.get("checksum");
        Element algorithm = definition.get("checksum_algorithm");
        if (!checksum.exists() || !algorithm.text().matches("(?i)SHA-?256")) {
            return null;
        } else if (!checksum.text().matches("\\p{XDigit}{64}")) {
            checksum.cannotRun("checksum must be 64 hexadecimal digits; give what sha256sum prints");
            return null;
        }
        return checksum.text().toLowerCase(Locale.ROOT);
    }

    /** Verifies a local file against a checksum of another kind. From here on its SHA-256 guards it, as it does any file. */
    static void verifyOther(Element definition, Supplier<Path> file) {
        Element algorithm = definition.get("checksum_algorithm");
        if (!definition.has("checksum")
                || !algorithm.exists()
                || algorithm.text().matches("(?i)SHA-?256")) {
            return;
        }
        try {
            MessageDigest digest =
                    MessageDigest.getInstance(algorithm.text().replaceFirst("(?i)^SHA(?=\\d{3}$)", "SHA-"));
            if (!Files.isRegularFile(file.get())) {
                throw new NoSuchFileException(definition.name());
            }
            try (InputStream in = new DigestInputStream(Files.newInputStream(file.get()), digest)) {
                in.transferTo(OutputStream.nullOutputStream());
            }
            if (!HexFormat.of()
                    .formatHex(digest.digest())
                    .equalsIgnoreCase(definition.get("checksum").text())) {
                definition
                        .get("checksum")
                        .cannotRun("the file does not match this checksum; restore the file, or correct the checksum");
            }
        } catch (NoSuchAlgorithmException e) {
            algorithm.cannotRun("a checksum of this kind cannot be verified; use SHA-256, SHA-512, SHA-1 or MD5");
        } catch (IOException | InvalidPathException e) {
            definition.get("file").cannotRun("this file cannot be read to verify its checksum; check its path");
        }
    }

    /** A {@code deploy_path}, or a location of get_artifact. The work folder stands for the node's own file system. */
    static String place(String written) {
        String place = Location.normalise(written.replace('\\', '/').replaceFirst("^[A-Za-z]:/", ""));
        if ((place + "/").startsWith("../") || place.indexOf(0) >= 0) {
            throw new EvaluationException(written + " leads out of the operation's folder; remove the dots");
        }
        return place;
    }

    /** The last segment of the URL's path; null if an agent could not get the file from there and trust it. */
    static @Nullable String nameIn(String url, Element at, Element definition) {
        URI parsed;
        try {
            parsed = new URI(url).parseServerAuthority();
        } catch (URISyntaxException e) {
            at.cannotRun(
                    "this is not a valid URL; check its host, and percent-encode spaces and other special characters");
            return null;
        }
        String path = Objects.requireNonNullElse(parsed.getPath(), "");
        String name = path.substring(path.lastIndexOf('/') + 1);
        if (!"https".equalsIgnoreCase(parsed.getScheme())) {
            at.cannotRun(
                    "an artifact's URL must begin with https://; serve it over HTTPS, or copy the file into the model");
        } else if (parsed.getHost() == null || parsed.getPort() > LAST_PORT) {
            at.cannotRun("this URL names no server; write it as https://host:port/path");
        } else if (name.matches("\\.{0,2}") || name.indexOf(0) >= 0 || name.getBytes(UTF_8).length > LONGEST_NAME) {
            at.cannotRun("this URL names no file; end its path with the name that the file is to have");
        } else if (!definition.has("checksum")) {
            at.cannotRun("an artifact at a URL needs a checksum; give it file, checksum (as sha256sum prints it)"
                    + " and checksum_algorithm: SHA-256");
        } else if (!definition.get("checksum_algorithm").text().matches("(?i)SHA-?256")) {
            definition
                    .get("checksum_algorithm")
                    .cannotRun("at a URL, checksum_algorithm must be SHA-256; give the checksum that sha256sum prints");
        } else {
            return name;
        }
        return null;
    }
}
