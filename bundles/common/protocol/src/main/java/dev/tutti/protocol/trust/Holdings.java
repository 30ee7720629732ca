package dev.tutti.protocol.trust;

import dev.tutti.identity.Certified;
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
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * An instance's credentials and secrets. A grant from a restored register may know less than the one before it, so an
 * earlier grant is kept for as long as it has a newer secret or certificate, or another key.
 *
 * @param grants the newest last
 */
record Holdings(Credentials credentials, Envelopes envelopes, List<Given> grants) {
    /** The grants on disk, where they stay sealed. */
    public record Stored(List<Sealed> grants) {}

    /** One grant's envelope, in base64. */
    public record Sealed(String topic, String envelope) {}

    /** A grant that has been checked. {@code holder} and {@code issued} are of the certificate in it. */
    record Given(Grant grant, Message source, Identity grantor, Identity holder, Instant issued) {
        private boolean hasNewerCertificateThan(Given later, Directories known) {
            return known.shutsOut(later.holder)
                    || (holder.issuer().equals(later.holder.issuer()) && issued.isAfter(later.issued));
        }

        private boolean addsTo(Given later, Directories known) {
            return hasNewerCertificateThan(later, known)
                    || !later.grant.shared().containsAll(grant.shared())
                    || grant.changed().keySet().stream()
                            .anyMatch(name -> grant.lastChangeOf(name) > later.grant.lastChangeOf(name));
        }
    }

    static Holdings of(Credentials enrolled, Keyring.Cipher cipher) throws GeneralSecurityException {
        return new Holdings(enrolled, cipher.of(enrolled), List.of());
    }

    boolean has(Message grant) {
        return grants.stream().anyMatch(each -> Arrays.equals(each.source().payload(), grant.payload()));
    }

    Given read(Letter opened, Message message, Fleet fleet) throws IOException, GeneralSecurityException {
        Identity signer = opened.signer();
        if (!signer.has(Role.ADMIN)
                || !opened.topic()
                        .from()
                        .address()
                        .equals(credentials.instance().address().operators())) {
            throw new IOException(signer.name() + " may not grant anything here");
        }
        Grant grant = opened.read(Grant.class);
        List<X509Certificate> chain = Certified.decode(grant.chain());
        return new Given(
                grant,
                message,
                signer,
                fleet.identify(chain),
                chain.get(0).getNotBefore().toInstant());
    }

    boolean givesWayTo(Given next, Directories known) {
        Given last = grants.isEmpty() ? null : grants.get(grants.size() - 1);
        return last == null || next.grant().serial() > last.grant().serial() || known.shutsOut(last.grantor());
    }

    Holdings after(Given next, Directories known, Fleet fleet, Keyring.Cipher cipher) throws GeneralSecurityException {
        List<Given> kept = new ArrayList<>(grants);
        kept.removeIf(each -> known.shutsOut(each.grantor()) || !each.addsTo(next, known));
        Credentials granted = next.grant().applyTo(credentials, fleet);
        for (Given earlier : kept) {
            if (earlier.hasNewerCertificateThan(next, known)) {
                granted = earlier.grant().applyTo(granted, fleet);
            }
        }
        kept.add(next);
        return new Holdings(granted, cipher.of(granted), List.copyOf(kept));
    }

    /** Each as the grant has it that knows of its last change. Someone who is shut out cannot outbid a later grant. */
    Map<String, Grant.Secret> secrets(Directories known) {
        Map<String, Grant.Secret> secrets = new TreeMap<>();
        Map<String, Long> changed = new HashMap<>();
        for (Given each : grants) {
            Grant grant = each.grant();
            Predicate<String> decides = name -> grant.lastChangeOf(name) >= changed.getOrDefault(name, 0L);
            secrets.keySet().removeIf(decides);
            grant.secrets().forEach((name, secret) -> {
                if (decides.test(name)) {
                    secrets.put(name, secret);
                }
            });
            if (!known.shutsOut(each.grantor())) {
                grant.changed().forEach((name, version) -> changed.merge(name, version, Math::max));
            }
        }
        return secrets;
    }

    /** Those that are damaged, or are for the folder's earlier credentials, are left out: the broker has the right one. */
    Holdings afterThoseIn(Path file, Directories known, Fleet fleet, Keyring.Cipher cipher) {
        Holdings all = this;
        try {
            for (Sealed stored :
                    Files.exists(file) ? Json.read(Stored.class, file).grants() : List.<Sealed>of()) {
                var message = new Message(stored.topic(), Base64.getDecoder().decode(stored.envelope()), true);
                all = all.after(read(envelopes.open(message), message, fleet), known, fleet, cipher);
            }
            return all;
        } catch (IOException | GeneralSecurityException | RuntimeException unusable) {
            return all;
        }
    }

    void writeTo(Disk disk, Path file) throws IOException {
        List<Sealed> sealed = grants.stream()
                .map(Given::source)
                .map(grant -> new Sealed(grant.topic(), Base64.getEncoder().encodeToString(grant.payload())))
                .toList();
        disk.replace(file, Json.write(new Stored(sealed)));
    }
}
