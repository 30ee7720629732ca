package dev.tutti.launcher.host;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import org.osgi.framework.Constants;
import org.osgi.framework.Version;

/**
 * What a bundle's manifest says of it.
 *
 * @param singleton whether two versions of it cannot be there at once
 */
public record Headers(String name, Version version, boolean singleton, boolean fragment) {
    private static final Pattern NAME = Pattern.compile("[\\w-]+(\\.[\\w-]+)*");
    private static final Pattern SINGLETON = Pattern.compile(";\\s*singleton\\s*:=\\s*\"?true");

    /** Throws, with the reason in plain words, unless the file is a bundle. */
    public static Headers of(Path file) throws IOException {
        try (var jar = new JarFile(file.toFile(), false)) {
            Attributes headers = Objects.requireNonNullElseGet(jar.getManifest(), Manifest::new)
                    .getMainAttributes();
            String header = Objects.requireNonNullElse(headers.getValue(Constants.BUNDLE_SYMBOLICNAME), "");
            String name = header.split(";", 2)[0].strip();
            if (!NAME.matcher(name).matches()) {
                throw new IOException("it is not an OSGi bundle: its manifest has no valid Bundle-SymbolicName");
            }
            return new Headers(
                    name,
                    Version.parseVersion(headers.getValue(Constants.BUNDLE_VERSION)),
                    SINGLETON.matcher(header).find(),
                    headers.getValue(Constants.FRAGMENT_HOST) != null);
        } catch (ZipException e) {
            throw new IOException("it is not a jar, or is damaged", e);
        } catch (IllegalArgumentException e) {
            throw new IOException("its Bundle-Version is not one such as 1.2.0", e);
        }
    }
}
