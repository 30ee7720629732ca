package dev.tutti.agent.download;

import dev.tutti.protocol.transport.ProxyException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateExpiredException;

/** Why an attempt at a download has failed, in plain words that hold nothing of the URL. */
final class Setback extends Exception {
    private static final long serialVersionUID = 1;

    enum Kind {
        /** It may well pass by itself. */
        NETWORK,
        /** Somebody has to mend something. */
        FAULT,
        /** A fault that takes a whole download to find. */
        WRONG_CONTENT
    }

    final Kind kind;

    Setback(Kind kind, String words) {
        super(words, null, false, false);
        this.kind = kind;
    }

    static Setback ofStatus(int status) {
        if (status / 100 == 5 || status == 408 || status == 429) {
            return new Setback(Kind.NETWORK, "the server cannot serve it now (HTTP " + status + ")");
        }
        String words = switch (status) {
            case 404, 410 -> "the server has no such file";
            case 401, 403 -> "the server refuses access to it";
            default -> "the server does not send it";
        };
        return new Setback(Kind.FAULT, words + " (HTTP " + status + ")");
    }

    static Setback ofNetwork(Exception failure) {
        if (failure instanceof ProxyException proxy) {
            return new Setback(proxy.isRefusal() ? Kind.FAULT : Kind.NETWORK, String.valueOf(proxy.getMessage()));
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof GeneralSecurityException) {
                return new Setback(Kind.FAULT, "the server's certificate " + flawOf(cause));
            }
        }
        // The JDK's own messages may quote the URL.
        if (failure instanceof UnknownHostException) {
            return new Setback(Kind.NETWORK, "the server's name is unknown");
        } else if (failure instanceof SocketTimeoutException) {
            return new Setback(Kind.NETWORK, "the server does not answer");
        }
        return new Setback(
                Kind.NETWORK,
                failure instanceof ConnectException ? "the server cannot be reached" : "the connection was cut");
    }

    private static String flawOf(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof CertificateExpiredException) {
            return "has expired, or this gateway's clock is wrong";
        } else if (message.contains("No subject alternative") || message.contains("No name matching")) {
            return "is for another host";
        }
        return failure.getCause() == null ? "is not trusted by this gateway's Java" : flawOf(failure.getCause());
    }
}
