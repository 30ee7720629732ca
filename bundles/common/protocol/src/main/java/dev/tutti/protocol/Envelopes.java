package dev.tutti.protocol;

import dev.tutti.identity.Identity;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;

/** Signs and seals as one instance, and opens what is sealed to it. Safe to call from several threads. */
public interface Envelopes {
    /** What its signatures say of it. */
    Identity identity();

    /** Only a holder of the recipient's private key can read the result. */
    byte[] seal(Letter letter, String recipientKey);

    /** Throws unless the message is sealed to this instance, and signed for its topic by the topic's sender. */
    Letter open(Message message) throws IOException;

    /** A message that the broker keeps. */
    default Message retained(Letter letter, String recipientKey) {
        return new Message(letter.topic().toString(), seal(letter, recipientKey), true);
    }

    /** A message for those who are listening now. */
    default Message passing(Letter letter, String recipientKey) {
        return new Message(letter.topic().toString(), seal(letter, recipientKey), false);
    }
}
