package dev.tutti.server.notice;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.RefusedException;
import dev.tutti.server.git.Secret;
import jakarta.mail.Address;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Plain-text e-mail, through a server that has proved its name by TLS or is on this machine. */
public final class Mail extends Channel {
    /** How the connection is secured. */
    enum Tls {
        NONE,
        STARTTLS,
        AT_ONCE
    }

    /** Whom to hand the mail to. */
    public record Relay(String host, int port, Tls tls) {
        public static Relay of(String text) throws RefusedException {
            if (!text.matches("smtps?://([A-Za-z0-9][A-Za-z0-9.-]*|\\[[0-9a-fA-F:]+])(:\\d{1,5})?/?")) {
                throw new RefusedException(
                        "--smtp takes smtp://HOST[:PORT] or smtps://HOST[:PORT], with no user or password in it");
            }
            URI url = URI.create(text);
            if (url.getHost() == null || url.getPort() > 0xffff) {
                throw new RefusedException("--smtp: '" + text + "' has no valid host and port");
            }
            Tls tls = url.getScheme().equals("smtps") ? Tls.AT_ONCE : isLoopback(url) ? Tls.NONE : Tls.STARTTLS;
            int usual = switch (tls) {
                case NONE -> 25;
                case STARTTLS -> 587;
                case AT_ONCE -> 465;
            };
            return new Relay(url.getHost().replaceAll("[\\[\\]]", ""), url.getPort() < 0 ? usual : url.getPort(), tls);
        }
    }

    private final Relay relay;
    private final @Nullable String user;
    private final Secret password;
    private final InternetAddress from;
    private final List<InternetAddress> to = new ArrayList<>();

    public Mail(Relay relay, @Nullable String user, Secret password, String from, List<String> to) throws IOException {
        this.relay = relay;
        this.user = user;
        this.password = password;
        this.from = addressOf(from);
        for (String each : to) {
            this.to.add(addressOf(each));
        }
        if ((user == null) != password.read().isEmpty()) {
            throw new RefusedException(
                    "--smtp-user goes with a password, in --smtp-password-file or $" + password.variable());
        }
    }

    private static InternetAddress addressOf(String text) throws RefusedException {
        try {
            if (text.matches("[!-~]+@[!-~]+")) {
                return new InternetAddress(text, true);
            }
        } catch (AddressException invalid) {
            // As for one with a line break in it.
        }
        throw new RefusedException(
                "'" + text.replaceAll("\\p{C}", "?") + "' is not a plain e-mail address such as ops@example.org");
    }

    @Override
    String name() {
        return "mail";
    }

    @Override
    List<String> send(Notice notice) throws IOException {
        String secret = password.read();
        try {
            var message = new MimeMessage(Session.getInstance(settings()));
            message.setFrom(from);
            message.setRecipients(Message.RecipientType.TO, to.toArray(InternetAddress[]::new));
            message.setSubject(notice.title(), UTF_8.name());
            message.setHeader("Auto-Submitted", "auto-generated");
            message.setText(notice.text(), UTF_8.name());
            if (user == null) {
                Transport.send(message);
            } else {
                Transport.send(message, user, secret);
            }
            return List.of();
        } catch (AuthenticationFailedException mayQuoteIt) {
            throw new IOException(relay.host() + " does not accept the user and password");
        } catch (MessagingException e) {
            if (e instanceof SendFailedException partly
                    && partly.getValidSentAddresses() != null
                    && partly.getValidSentAddresses().length > 0) {
                // Another attempt would only repeat it to those who have it.
                List<Address> reached = List.of(partly.getValidSentAddresses());
                return to.stream()
                        .filter(each -> !reached.contains(each))
                        .map(InternetAddress::getAddress)
                        .toList();
            }
            String why = e.getMessage()
                    + (e.getCause() == null ? "" : ": " + e.getCause().getMessage());
            throw new IOException("cannot send by " + relay.host() + ": "
                    + (secret.isEmpty() ? why : why.replace(secret, "***"))
                            .replaceAll("\\p{C}+", " ")
                            .strip());
        }
    }

    private Properties settings() {
        var settings = new Properties();
        settings.setProperty("mail.from", from.getAddress());
        Map.of(
                        "host",
                        relay.host(),
                        "port",
                        relay.port(),
                        "ssl.enable",
                        relay.tls() == Tls.AT_ONCE,
                        "starttls.enable",
                        relay.tls() == Tls.STARTTLS,
                        "starttls.required",
                        relay.tls() == Tls.STARTTLS,
                        "ssl.checkserveridentity",
                        true,
                        "sendpartial",
                        true,
                        "connectiontimeout",
                        PATIENCE.toMillis(),
                        "timeout",
                        PATIENCE.toMillis(),
                        "writetimeout",
                        PATIENCE.toMillis())
                .forEach((name, value) -> settings.setProperty("mail.smtp." + name, value.toString()));
        return settings;
    }
}
