package dev.tutti.protocol;

import dev.tutti.identity.Identity;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Signs and seals as one instance, and opens what is sealed to it. Safe to call from several threads. */
public interface Envelopes {
    /** What its signatures say of it. */
    Identity identity();

    /** Only a holder of the recipient's private key can read the result. */
    byte[] seal(Letter letter, String recipientKey);

    /** Throws unless the message is sealed to this instance, and signed for its topic by the topic's sender. */
    Letter open(Message message) throws IOException;

    /**
     * Who at this instance's own address has sent a head, verdict or grant, which need not be sealed to it. It is known by
     * its key and issuer alone. Null if that cannot be told, or if it was someone else.
     */
    default @Nullable Identity colleagueBehind(Message message) {
        return null;
    }

    /** A message that the broker keeps. */
    default Message retained(Letter letter, String recipientKey) {
        return new Message(letter.topic().toString(), seal(letter, recipientKey), true);
    }

    /** A message for those who are listening now. */
    default Message passing(Letter letter, String recipientKey) {
        return new Message(letter.topic().toString(), seal(letter, recipientKey), false);
    }
}
