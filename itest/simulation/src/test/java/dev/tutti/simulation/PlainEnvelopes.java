package dev.tutti.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.protocol.Envelopes;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Keeps the rules on who opens what, without the mathematics, which would take nearly all of a run's time. */
record PlainEnvelopes(Credentials credentials, Fault fault) implements Envelopes {
    static Credentials credentialsOf(Instance instance) {
        return new Credentials(
                instance.toString(),
                new Certified(new Keys("", ""), List.of()),
                new Keys(instance.toString(), ""),
                List.of(new Keys(instance.address().toString(), "")),
                instance.address().operators().toString());
    }

    @Override
    public byte[] seal(Letter letter, String recipientKey) {
        Violation.unless(letter.topic().from().equals(credentials.instance()), () -> "nobody writes as another");
        var envelope = new ByteArrayOutputStream();
        envelope.writeBytes((recipientKey + " " + letter.stamp().incarnation() + " "
                        + letter.stamp().sequence() + "\n")
                .getBytes(UTF_8));
        envelope.writeBytes(letter.body());
        return envelope.toByteArray();
    }

    @Override
    public Letter open(Message message) throws IOException {
        byte[] payload = message.payload();
        int end = 0;
        while (payload[end] != '\n') {
            end++;
        }
        String[] header = new String(payload, 0, end, UTF_8).split(" ", -1);
        Violation.unless(
                header[0].equals(credentials.own().publicKey()) || header[0].equals(credentials.addressKey()),
                () -> message.topic() + " is sealed to " + header[0]);
        var stamp = new Stamp(header[1], Long.parseLong(header[2]));
        return fault.applyTo(
                new Letter(Topic.parse(message.topic()), stamp, Arrays.copyOfRange(payload, end + 1, payload.length)));
    }
}
