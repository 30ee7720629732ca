package dev.tutti.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.enrolment.Authority;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Envelopes;
import dev.tutti.protocol.JoseEnvelopes;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Keyring;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Two organisations with real keys. Letters between them travel in the clear, which is as if each were well signed,
 * and leaves the fuzzer's time to what comes after the mathematics.
 */
final class Cast {
    static final Instance HOST = Instance.parse("host/1@dev");
    static final Instance APPROVER = Instance.parse("operators/1@dev");
    static final Instance FAR = Instance.parse("far/1@other");
    static final Instance OWNER = Instance.parse("operators/1@other");

    final Fleet fleet;
    final Directories directories;
    final Certified ownersIssuer;

    private final Map<Instance, Credentials> credentials = new HashMap<>();
    private final Map<Instance, Envelopes> envelopes = new HashMap<>();
    private final Set<String> usableKeys = new HashSet<>();

    Cast(Path folder) throws IOException, GeneralSecurityException {
        Authority dev = Authority.create(folder.resolve("dev"), "dev");
        Authority other = Authority.create(folder.resolve("other"), "other");
        fleet = new Fleet(
                List.of("mqtts://unused"),
                "",
                Map.of("dev", dev.issuer().root(), "other", other.issuer().root()));
        for (Instance each : List.of(HOST, APPROVER, FAR, OWNER)) {
            credentials.put(each, (each.address().organisation().equals("dev") ? dev : other).enrol(each));
            envelopes.put(each, new JoseEnvelopes(credentials.get(each), fleet));
        }
        directories = Directories.NONE.with(dev.directory(Directories.NONE)).with(other.directory(Directories.NONE));
        ownersIssuer = other.issuer().signing();
    }

    Envelopes realEnvelopesOf(Instance instance) {
        return envelopes.get(instance);
    }

    Keyring keyringOf(Instance instance, Path folder) throws IOException {
        var store = new Keyring.Store(
                HastyDisk.DISK, folder.resolve(Directories.FILE), folder.resolve(Keyring.GRANT_FILE), line -> {});
        return new Keyring(
                credentials.get(instance), fleet, directories, any -> new Clear(envelopes.get(instance)), store);
    }

    static Message message(Letter letter) {
        var payload = new ByteArrayOutputStream();
        payload.writeBytes((letter.stamp().incarnation() + "\n" + letter.stamp().sequence() + "\n").getBytes(UTF_8));
        payload.writeBytes(letter.body());
        return new Message(letter.topic().toString(), payload.toByteArray(), true);
    }

    Letter letter(Message message) {
        String[] parts = new String(message.payload(), ISO_8859_1).split("\n", 3);
        Topic topic = Topic.parse(message.topic());
        return new Letter(
                topic,
                new Stamp(parts[0], Long.parseLong(parts[1])),
                parts[2].getBytes(ISO_8859_1),
                envelopes
                        .get(
                                topic.from().address().isOperators()
                                                || topic.from().equals(HOST)
                                        ? topic.from()
                                        : FAR)
                        .identity());
    }

    private final class Clear implements Envelopes {
        private final Envelopes real;

        Clear(Envelopes real) {
            this.real = real;
        }

        @Override
        public Identity identity() {
            return real.identity();
        }

        /** It fails wherever the real one would. */
        @Override
        public byte[] seal(Letter letter, String recipientKey) {
            if (!usableKeys.contains(recipientKey) || letter.body().length > Message.MAX_BYTES / 2) {
                real.seal(letter, recipientKey);
                usableKeys.add(recipientKey);
            }
            return message(letter).payload();
        }

        @Override
        public Letter open(Message message) {
            return letter(message);
        }
    }
}
