package dev.tutti.server.notice;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.server.git.Secret;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.concurrent.FutureTask;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Mail over real TLS, to a relay on loopback. */
@Timeout(120)
class MailTest {
    private static final List<Mail.Tls> WAYS = List.of(Mail.Tls.STARTTLS, Mail.Tls.AT_ONCE);
    private static final GeneralName RELAY = new GeneralName(GeneralName.iPAddress, "127.0.0.1");

    @TempDir
    Path folder;

    /** What the relay has read, each line after "plain" or "tls". */
    private final List<String> heard = new ArrayList<>();

    @Test
    void theLoginAndTheNoticeGoOnlyUnderTls() throws Exception {
        SSLContext relay = selfSigned(RELAY);
        for (Mail.Tls way : WAYS) {
            send(way, relay, relay);

            assertThat(heard)
                    .contains(
                            "tls " + Base64.getEncoder().encodeToString("hush".getBytes(UTF_8)),
                            "tls Subject: drifted",
                            "tls app");
            assertThat(heard).allMatch(line -> line.matches("tls .*|plain (EHLO .*|STARTTLS)"));
        }
    }

    @Test
    void aRelayThatIsNotTrustedOrHasAnotherNameGetsNothing() throws Exception {
        SSLContext misnamed = selfSigned(new GeneralName(GeneralName.dNSName, "mail.example.org"));
        SSLContext stranger = selfSigned(RELAY);
        for (Mail.Tls way : WAYS) {
            for (SSLContext relay : List.of(misnamed, stranger)) {
                assertThatThrownBy(() -> send(way, relay, misnamed)).hasMessageStartingWith("cannot send by 127.0.0.1");
                assertThat(heard).noneMatch(line -> line.startsWith("tls") || line.contains("AUTH"));
            }
        }
    }

    private void send(Mail.Tls way, SSLContext relay, SSLContext trusted) throws Exception {
        heard.clear();
        SSLContext usual = SSLContext.getDefault();
        SSLContext.setDefault(trusted);
        try (var server = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            var relaying = new Thread(new FutureTask<>(() -> {
                try (Socket client = server.accept()) {
                    converse(way == Mail.Tls.AT_ONCE ? secure(client, relay) : client, "220 ready", relay);
                    return true;
                }
            }));
            relaying.start();
            var password = new Secret(Files.writeString(folder.resolve("password"), "hush"), "");
            var address = new Mail.Relay("127.0.0.1", server.getLocalPort(), way);
            try {
                new Mail(address, "user", password, "a@example.org", List.of("b@example.org"))
                        .send(new Notice("drifted", List.of("app")));
            } finally {
                relaying.join();
            }
        } finally {
            SSLContext.setDefault(usual);
        }
    }

    private void converse(Socket client, String greeting, SSLContext relay) throws IOException {
        var in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        String answer = greeting;
        while (true) {
            client.getOutputStream().write((answer.isEmpty() ? "" : answer + "\r\n").getBytes(UTF_8));
            if (answer.equals("220 go on")) {
                converse(secure(client, relay), "", relay);
                return;
            }
            String line = in.readLine();
            if (line == null) {
                return;
            }
            heard.add((client instanceof SSLSocket ? "tls " : "plain ") + line);
            answer = answerTo(line, answer);
        }
    }

    private static String answerTo(String line, String last) {
        if (last.startsWith("334")) {
            return last.endsWith("user") ? "334 password" : "235 welcome";
        }
        return switch (line.split(" ", 2)[0]) {
            case "EHLO" -> "250-hello\r\n250-STARTTLS\r\n250 AUTH LOGIN";
            case "STARTTLS" -> "220 go on";
            case "AUTH" -> "334 user";
            case "MAIL", "RCPT", "." -> "250 good";
            case "DATA" -> "354 go on";
            case "QUIT" -> "221 bye";
            default -> "";
        };
    }

    private static Socket secure(Socket client, SSLContext relay) throws IOException {
        return relay.getSocketFactory().createSocket(client, null, true);
    }

    /** It has the certificate as its own, and trusts no other. */
    private static SSLContext selfSigned(GeneralName name) throws Exception {
        KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
        var subject = new X500Name("CN=relay");
        Instant now = Instant.now();
        Certificate certificate = new JcaX509CertificateConverter()
                .getCertificate(new JcaX509v3CertificateBuilder(
                                subject,
                                BigInteger.ONE,
                                Date.from(now.minusSeconds(60)),
                                Date.from(now.plusSeconds(600)),
                                subject,
                                keys.getPublic())
                        .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(name))
                        .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate())));
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("relay", keys.getPrivate(), new char[0], new Certificate[] {certificate});
        KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
        own.init(store, new char[0]);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(own.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }
}
