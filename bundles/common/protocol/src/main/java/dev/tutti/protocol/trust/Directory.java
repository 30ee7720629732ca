package dev.tutti.protocol.trust;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Names;
import dev.tutti.storage.Digests;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What one issuing key tells the whole fleet of its organisation. The root's tells only which issuers are revoked.
 *
 * @param addresses the newest key of each, by name
 * @param revoked the ids of signing keys
 * @param lapsedBy lent credentials that had expired by this second count as revoked
 * @param kept see {@link #digestOf}: messages that stay valid, since their signer was not revoked yet
 * @param crl the same revocations as X.509 has them, in base64, for brokers that read nothing else
 * @param policies null if this issuer has never heard of any
 */
public record Directory(
        String organisation,
        long serial,
        Map<String, Epoch> addresses,
        List<String> revoked,
        long lapsedBy,
        List<String> kept,
        String crl,
        @Nullable Pin policies) {
    /**
     * Says which policies are in force.
     *
     * @param digest that of their text; nothing once they have been ended
     */
    public record Pin(long version, String digest) {
        public static final Comparator<@Nullable Pin> ORDER =
                Comparator.nullsFirst(Comparator.comparingLong(Pin::version).thenComparing(Pin::digest));

        public Pin {
            requireNonNull(digest);
        }
    }

    /** The public key with which messages are sealed to an address, from one revocation to the next. */
    public record Epoch(int number, String key) {
        public static final Comparator<Epoch> ORDER =
                Comparator.comparingInt(Epoch::number).thenComparing(Epoch::key);

        public Epoch {
            requireNonNull(key);
        }
    }

    public Directory {
        Names.check("organisation", organisation);
        addresses = new TreeMap<>(addresses);
        addresses.keySet().forEach(name -> Names.check("agent", name));
        addresses.values().forEach(Objects::requireNonNull);
        revoked = List.copyOf(revoked);
        kept = List.copyOf(kept);
        requireNonNull(crl);
    }

    public Directory(
            String organisation,
            long serial,
            Map<String, Epoch> addresses,
            List<String> revoked,
            long lapsedBy,
            List<String> kept,
            String crl) {
        this(organisation, serial, addresses, revoked, lapsedBy, kept, crl, null);
    }

    public static String digestOf(byte[] envelope) {
        return Digests.of(envelope).substring(0, 32);
    }

    /** An issuer who is restored from an old backup takes no revocation, address, epoch or policy back. */
    public boolean replaces(Directory other) {
        return covers(other) && (serial >= other.serial || !other.covers(this));
    }

    private boolean covers(Directory other) {
        return lapsedBy >= other.lapsedBy
                && (other.policies == null || Pin.ORDER.compare(policies, other.policies) >= 0)
                && new HashSet<>(revoked).containsAll(other.revoked)
                && other.addresses.entrySet().stream().allMatch(theirs -> {
                    Epoch own = addresses.get(theirs.getKey());
                    return own != null && Epoch.ORDER.compare(own, theirs.getValue()) >= 0;
                });
    }
}
