package dev.tutti.protocol.trust;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Envelopes;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.transport.Message;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An instance's credentials and secrets, as of one grant.
 *
 * @param source the grant's envelope; null for what it was enrolled with
 * @param grantor who signed that
 */
record Holdings(
        Credentials credentials,
        Envelopes envelopes,
        Map<String, Grant.Secret> secrets,
        long serial,
        @Nullable Message source,
        @Nullable Identity grantor) {
    /** A grant on disk, where it stays sealed. */
    public record Stored(String topic, String envelope) {}

    static Holdings of(Credentials enrolled, Keyring.Cipher cipher) throws GeneralSecurityException {
        return new Holdings(enrolled, cipher.of(enrolled), Map.of(), 0, null, null);
    }

    Holdings after(Letter opened, Message message, Fleet fleet, Keyring.Cipher cipher)
            throws IOException, GeneralSecurityException {
        Identity signer = opened.signer();
        if (!signer.has(Role.ADMIN)
                || !opened.topic()
                        .from()
                        .address()
                        .equals(credentials.instance().address().operators())) {
            throw new IOException(signer.name() + " may not grant anything here");
        }
        Grant grant = opened.read(Grant.class);
        Credentials granted = grant.applyTo(credentials, fleet);
        return new Holdings(granted, cipher.of(granted), grant.secrets(), grant.serial(), message, signer);
    }

    /** One that is damaged, or is for the folder's earlier credentials, is left out: the broker has the right one. */
    Holdings afterThatIn(Path file, Fleet fleet, Keyring.Cipher cipher) {
        try {
            if (!Files.exists(file)) {
                return this;
            }
            Stored stored = Json.read(Stored.class, file);
            var message = new Message(stored.topic(), Base64.getDecoder().decode(stored.envelope()), true);
            return after(envelopes.open(message), message, fleet, cipher);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException unusable) {
            return this;
        }
    }

    void writeTo(Disk disk, Path file) throws IOException {
        Message grant = requireNonNull(source);
        disk.replace(
                file, Json.write(new Stored(grant.topic(), Base64.getEncoder().encodeToString(grant.payload()))));
    }
}
