package dev.tutti.mqtt;

import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.util.Locale;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.eclipse.paho.mqttv5.common.MqttException;
import org.eclipse.paho.mqttv5.common.packet.MqttReturnCode;
import org.jspecify.annotations.Nullable;

/** Why a connection failed, in plain words. */
final class Reasons {
    private Reasons() {}

    static boolean isRefusal(int code) {
        return code >= MqttReturnCode.RETURN_CODE_UNSPECIFIED_ERROR;
    }

    static String of(int code) {
        return switch (code) {
            case MqttReturnCode.RETURN_CODE_SUCCESS -> "no reason given";
            case MqttReturnCode.RETURN_CODE_NOT_AUTHORIZED, MqttReturnCode.RETURN_CODE_BAD_USERNAME_OR_PASSWORD ->
                "not authorised";
            default ->
                String.valueOf(new MqttException(code).getMessage())
                        .toLowerCase(Locale.ROOT)
                        .replace(".", "");
        };
    }

    /** Puts a failure into words; {@code accepted} is whether the broker had accepted the connection by then. */
    static IOException explain(Throwable failure, boolean accepted) {
        return new IOException(words(failure, accepted), failure);
    }

    private static String words(Throwable failure, boolean accepted) {
        String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        if (failure instanceof UnknownHostException) {
            return "unknown host " + message;
        } else if (failure instanceof ConnectException || failure instanceof NoRouteToHostException) {
            return message.toLowerCase(Locale.ROOT);
        } else if (causedBy(failure, SocketTimeoutException.class)) {
            return "the broker has stopped answering";
        } else if (causedBy(failure, EOFException.class) || causedBy(failure, SocketException.class)) {
            // In TLS 1.3 the broker judges a client last, and its verdict can be lost as it hangs up.
            return "the broker closed the connection"
                    + (accepted ? "" : ": it may not trust this client's certificate");
        } else if (failure instanceof SSLException) {
            return tls(failure, message);
        } else if (failure instanceof MqttException) {
            return "the broker sent a packet that is not valid MQTT 5";
        }
        return failure instanceof IOException ? message : failure.toString();
    }

    private static String tls(Throwable failure, String message) {
        if (causedBy(failure, CertificateExpiredException.class)) {
            return "the broker's certificate has expired, or this machine's clock is wrong";
        } else if (message.contains("No subject alternative") || message.contains("No name matching")) {
            return "the broker's certificate is for another host";
        } else if (causedBy(failure, CertificateException.class)) {
            return "the broker's certificate is not trusted: the fleet file names another root";
        } else if (message.contains("certificate_expired")) {
            return "the broker says that this client's certificate has expired";
        } else if (message.contains("certificate")
                || message.contains("unknown_ca")
                || message.contains("decrypt_error")) {
            return "the broker does not trust this client's certificate";
        }
        return "TLS failed: " + message;
    }

    private static boolean causedBy(@Nullable Throwable failure, Class<? extends Exception> type) {
        return failure != null && (type.isInstance(failure) || causedBy(failure.getCause(), type));
    }
}
