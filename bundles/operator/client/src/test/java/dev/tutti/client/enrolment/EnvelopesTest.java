package dev.tutti.client.enrolment;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Envelopes;
import dev.tutti.protocol.JoseEnvelopes;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a broker, or the holder of other credentials, can and cannot do with a message. */
class EnvelopesTest {
    private static final byte[] SECRET = "the-secret-in-the-body".getBytes(UTF_8);

    @TempDir
    static Path folder;

    private static Fleet fleet;
    private static Credentials operator;
    private static Credentials shop;
    private static Credentials replica;
    private static Credentials till;
    private static Authority rival;

    @BeforeAll
    static void enrol() throws IOException {
        Authority acme = Authority.create(folder.resolve("acme"), "acme");
        rival = Authority.create(folder.resolve("rival"), "rival");
        fleet = new Fleet(
                List.of("mqtts://localhost:1"),
                acme.issuer().root(),
                Map.of("acme", acme.issuer().root(), "rival", rival.issuer().root()));
        operator = acme.enrol(Instance.parse("operators/1@acme"));
        shop = acme.enrol(Instance.parse("shop/1@acme"));
        replica = acme.enrol(Instance.parse("shop/2@acme"));
        till = acme.enrol(Instance.parse("till/1@acme"));
    }

    private static Envelopes as(Credentials credentials) throws GeneralSecurityException {
        return new JoseEnvelopes(credentials, fleet);
    }

    private static Letter head(String deployment) {
        return new Letter(
                Topic.parse("tutti/shop@acme/operators@acme/head/all/1/" + deployment), new Stamp("life", 7), SECRET);
    }

    @Test
    void everyInstanceOfTheAddressOpensItAndNobodyElse() throws Exception {
        Message message =
                as(operator).retained(head("app"), shop.shared().get(0).publicKey());

        assertThat(as(shop).open(message).body()).isEqualTo(SECRET);
        assertThat(as(replica).open(message).stamp()).isEqualTo(new Stamp("life", 7));
        assertThatThrownBy(() -> as(till).open(message)).hasMessage("it is sealed to another key");
        assertThat(new String(message.payload(), UTF_8)).doesNotContain("secret");
    }

    @Test
    void whatIsSealedToAnInstanceIsClosedToItsSiblings() throws Exception {
        Message message = as(operator).passing(head("app"), shop.own().publicKey());

        assertThat(as(shop).open(message).body()).isEqualTo(SECRET);
        assertThatThrownBy(() -> as(replica).open(message)).isInstanceOf(IOException.class);
    }

    @Test
    void aMessageCannotBeMovedToAnotherTopic() throws Exception {
        byte[] payload = as(operator).seal(head("app"), shop.shared().get(0).publicKey());

        assertThatThrownBy(() -> as(shop).open(new Message(head("other").topic().toString(), payload, true)))
                .hasMessage("it is signed for another topic");
    }

    @Test
    void anAgentCannotWriteAsItsOperators() throws Exception {
        Message forged = as(till).retained(head("app"), shop.shared().get(0).publicKey());

        assertThatThrownBy(() -> as(shop).open(forged)).hasMessage("it is signed by till/1@acme");
    }

    @Test
    void anAddressCountsOnlyUnderItsOwnOrganisationsRoot() throws Exception {
        Certified issuer = rival.issuer().signing();
        Credentials honest = rival.enrol(Instance.parse("operators/1@rival"));
        var impostor = new Credentials(
                operator.name(),
                new Certified(
                        honest.signing().keys(),
                        List.of(
                                Certificates.holder(
                                        issuer,
                                        operator.instance(),
                                        honest.signing().keys().publicKey(),
                                        List.of(),
                                        Authority.USUAL_LIFE),
                                issuer.chain().get(0))),
                List.of(),
                honest.own(),
                honest.shared());
        Message forged = as(impostor).retained(head("app"), shop.shared().get(0).publicKey());

        assertThatThrownBy(() -> as(shop).open(forged)).hasMessageContaining("trust anchor");
    }

    @Test
    void aChangedOrCutEnvelopeNeverOpensAsSomethingElse() throws Exception {
        Message message =
                as(operator).retained(head("app"), shop.shared().get(0).publicKey());
        Envelopes reader = as(shop);
        var random = new Random(1);
        for (int round = 0; round < 200; round++) {
            // The postmark is not for the recipient.
            int sealedFrom = new String(message.payload(), US_ASCII).indexOf('\n', 2) + 1;
            int at = random.nextInt(sealedFrom, message.payload().length);
            byte[] damaged = Arrays.copyOf(message.payload(), round % 2 == 0 ? at : message.payload().length);
            if (round % 2 == 1) {
                damaged[at] ^= 0x50;
            }
            assertThatThrownBy(() -> reader.open(new Message(message.topic(), damaged, true)))
                    .isInstanceOf(IOException.class);
        }
    }

    @Test
    void operatorsKnowTheirOwnHeadsFromWhatARecipientPutsInTheirPlace() throws Exception {
        Message head = as(operator).retained(head("app"), shop.shared().get(0).publicKey());
        byte[] changed = head.payload().clone();
        changed[changed.length - 1] ^= 1;

        assertThat(as(operator).colleagueBehind(head).key())
                .isEqualTo(as(operator).identity().key());
        assertThat(List.of(
                        as(shop).retained(head("app"), shop.shared().get(0).publicKey()),
                        new Message(head("other").topic().toString(), head.payload(), true),
                        new Message(head.topic(), changed, true),
                        new Message(head.topic(), new byte[] {1}, true)))
                .allSatisfy(planted ->
                        assertThat(as(operator).colleagueBehind(planted)).isNull());
    }

    @Test
    void anUnknownFormatIsRefusedByName() throws Exception {
        Message message =
                as(operator).retained(head("app"), shop.shared().get(0).publicKey());
        message.payload()[0] = '9';

        assertThatThrownBy(() -> as(shop).open(message)).hasMessageContaining("format version 9 is unknown");
    }
}
