package dev.tutti.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.identity.Identity;
import dev.tutti.identity.Keys;
import dev.tutti.storage.Digests;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.List;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Lets operators tell their own messages, which are sealed to others, from whatever a recipient has put on their topics.
 * It is an HMAC-SHA256 of the topic and the sealed bytes, under a key that the operators share.
 *
 * <pre>postmark = shared-key-id SP signing-key-id SP issuer-id SP end-of-loan SP mac</pre>
 */
final class Postmarks {
    private static final Set<Topic.Kind> MARKED =
            Set.of(Topic.Kind.HEAD, Topic.Kind.CLEARANCE, Topic.Kind.VERDICT, Topic.Kind.GRANT, Topic.Kind.CATALOGUE);
    private static final int WORDS = 5;

    private final List<Keys> shared;
    private final Identity self;

    Postmarks(List<Keys> shared, Identity self) {
        this.shared = shared;
        this.self = self;
    }

    /** Nothing for the kinds that no operator has to recognise. */
    String of(Topic topic, byte[] sealed) throws GeneralSecurityException {
        if (!MARKED.contains(topic.kind()) || shared.isEmpty()) {
            return "";
        }
        Keys key = shared.get(0);
        String claims = String.join(
                " ",
                Keys.idOf(key.publicKey()),
                self.key(),
                self.issuer(),
                Long.toString(self.isLent() ? self.expires() : 0));
        return claims + " " + mac(key, topic.toString(), claims, sealed);
    }

    /** As much of the sender as tells whether they have been shut out. Null unless the postmark is right. */
    @Nullable
    Identity senderOf(String postmark, Topic topic, byte[] sealed) throws GeneralSecurityException {
        List<String> words = List.of(postmark.split(" ", -1));
        Keys key = shared.stream()
                .filter(each -> Keys.idOf(each.publicKey()).equals(words.get(0)))
                .findFirst()
                .orElse(null);
        if (key == null || words.size() != WORDS) {
            return null;
        }
        String right = mac(key, topic.toString(), String.join(" ", words.subList(0, WORDS - 1)), sealed);
        if (!MessageDigest.isEqual(right.getBytes(UTF_8), words.get(WORDS - 1).getBytes(UTF_8))) {
            return null;
        }
        long endOfLoan = Long.parseLong(words.get(3));
        return new Identity(
                topic.from().toString(),
                words.get(1),
                words.get(2),
                endOfLoan,
                "",
                List.of(),
                endOfLoan == 0 ? List.of() : List.of(""));
    }

    private static String mac(Keys key, String topic, String claims, byte[] sealed) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(Digests.of("postmark " + key.privateKey()).getBytes(UTF_8), "HmacSHA256"));
        return Frames.base64(mac.doFinal(Frames.join(sealed, topic, claims)));
    }
}
