package dev.tutti.server.git;

import dev.tutti.client.RefusedException;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.eclipse.jgit.transport.URIish;

/** Where the repository is. Its URL holds no secret, so it may be shown. */
public final class Remote {
    private static final Pattern WEB_LOGIN = Pattern.compile("(?i)^https?://[^/]*@");
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d{1,3}){3}|\\[::1]");

    private final URIish uri;

    private Remote(URIish uri) {
        this.uri = uri;
    }

    /** No message quotes the URL, which may have a password in it. */
    public static Remote of(String url) throws IOException {
        URIish uri;
        try {
            uri = new URIish(url);
        } catch (URISyntaxException e) {
            throw new RefusedException(
                    "--git takes a URL such as https://git.example.org/fleet.git or git@git.example.org:fleet.git, or a path");
        }
        if (uri.getPass() != null || WEB_LOGIN.matcher(url).find() || (uri.isRemote() && url.contains("?"))) {
            throw new RefusedException(
                    "other users can read a command's arguments, so the URL may hold no credentials; use --git-token-file, and --git-user if the host needs one");
        }
        boolean safe = switch (Objects.requireNonNullElse(uri.getScheme(), "")) {
            case "", "file", "https", "ssh" -> true;
            case "http", "git" ->
                LOOPBACK.matcher(String.valueOf(uri.getHost())).matches();
            default -> false;
        };
        if (!safe) {
            throw new RefusedException(
                    "whoever can alter the repository on its way decides what runs; give --git an https:// or ssh:// URL, or a path");
        }
        return new Remote(
                uri.isRemote()
                        ? uri
                        : new URIish()
                                .setPath(Path.of(uri.getPath())
                                        .toAbsolutePath()
                                        .normalize()
                                        .toString()));
    }

    URIish uri() {
        return uri;
    }

    /** The same over HTTPS and over SSH. */
    String place() {
        String host = Objects.requireNonNullElse(uri.getHost(), "").toLowerCase(Locale.ROOT);
        return host + "/" + uri.getPath().replaceAll("^/+|/*(\\.git)?/*$", "");
    }

    @Override
    public String toString() {
        return uri.toString();
    }
}
