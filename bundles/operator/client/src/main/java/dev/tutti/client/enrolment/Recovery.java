package dev.tutti.client.enrolment;

import dev.tutti.client.session.Roster;
import dev.tutti.identity.Address;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Keys;
import dev.tutti.identity.Labels;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Directory;
import dev.tutti.protocol.trust.SignedDirectory;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Teaches a register that has been restored what the fleet has learned since. It changes none that is up to date. */
record Recovery(Authority authority) {

    /** Takes in the revocations, and what had to stay valid in spite of them. */
    void recall(Directories known) {
        List<SignedDirectory> own = known.of(organisation(), authority.issuer().id());
        boolean forked = own.size() > 1;
        long clock = register().clock();
        for (SignedDirectory each : own) {
            List<String> forgotten = each.directory().revoked().stream()
                    .filter(key -> !register().has(Register.DEPARTURES, key))
                    .toList();
            if (forked || each.directory().serial() > clock || !forgotten.isEmpty()) {
                keep(each.directory().kept());
            }
            if (forked) {
                // They may have been granted the keys that were made here in ignorance.
                authority.members().stream()
                        .filter(member -> forgotten.contains(member.identity().key()))
                        .forEach(member -> newEpoch(member.instance().address(), known));
            }
        }
        register().catchingUp(() -> dismissRevoked(known));
    }

    private void dismissRevoked(Directories known) {
        known.of(organisation(), SignedDirectory.ROOT)
                .forEach(decree -> decree.directory().revoked().forEach(id -> authority.dismiss(id, Gazette.ISSUER)));
        known.all().stream()
                .filter(each -> each.organisation().equals(organisation()))
                .forEach(each -> each.directory().revoked().forEach(key -> authority.dismiss(key, "revoked")));
    }

    private void keep(List<String> digests) {
        Set<String> lacking = new TreeSet<>(digests);
        register().all(Register.KEPT, "").values().forEach(kept -> lacking.remove(kept.digest()));
        lacking.forEach(digest -> register().put(Register.KEPT, digest, new Register.Kept(digest)));
    }

    /** Learns of gateways, and of their renewals, from their signed presence. */
    void meet(List<Roster.Shown> gateways, Directories known) throws IOException {
        Map<String, Member> members = register().all(Register.MEMBERS, "");
        for (Roster.Shown gateway : gateways) {
            Identity identity = gateway.identity();
            Member member = members.get(identity.key());
            try {
                if (!known.shutsOut(identity) && (member == null || isRenewal(gateway.chain(), member))) {
                    register().amend(Register.MEMBERS, identity.key(), asMember(gateway, member));
                }
            } catch (GeneralSecurityException e) {
                throw new IOException("the certificate of " + identity.name() + " is damaged", e);
            }
        }
    }

    private static boolean isRenewal(List<String> chain, Member member) throws GeneralSecurityException {
        return !chain.get(0).equals(member.certificate())
                && Keys.decodeCertificate(chain.get(0))
                        .getNotBefore()
                        .toInstant()
                        .isAfter(Keys.decodeCertificate(member.certificate())
                                .getNotBefore()
                                .toInstant());
    }

    private static Member asMember(Roster.Shown gateway, @Nullable Member before) throws GeneralSecurityException {
        List<String> chain = gateway.chain();
        List<String> serials = new ArrayList<>(before == null ? List.of() : before.serials());
        serials.add(gateway.identity().issuer() + " "
                + Keys.decodeCertificate(chain.get(0)).getSerialNumber().toString(16));
        Map<String, String> labels = new TreeMap<>(gateway.presence().facts());
        labels.keySet().removeIf(Labels::isReserved);
        return new Member(
                gateway.identity(),
                chain.get(0),
                "",
                chain.get(1),
                serials,
                before == null ? gateway.presence().instanceKey() : before.ownKey(),
                before == null ? labels : before.labels(),
                "",
                "");
    }

    /** Starts a new epoch wherever the fleet seals to a key that the register lacks. */
    void replaceLostKeys(Directories known) throws IOException {
        Address operators = Address.operatorsOf(organisation());
        for (Address address : Stream.concat(
                        Stream.of(operators, operators.admins()), known.agentsOf(organisation()).stream())
                .toList()) {
            Directory.Epoch used = known.epochOf(address);
            if (used != null
                    && authority.epochsOf(address).stream()
                            .map(epoch -> new Directory.Epoch(
                                    epoch.number(), epoch.keys().publicKey()))
                            .allMatch(held -> Directory.Epoch.ORDER.compare(held, used) < 0)) {
                newEpoch(address, known);
            }
        }
        for (Member member : authority.members()) {
            // Its issuer has been removed since, and the certificate that it was then given is not known here.
            if (known.revokesIssuer(organisation(), member.identity().issuer())
                    && member.ownIssuer().isEmpty()
                    && !member.identity().isLent()) {
                authority.put(authority.issuer().renew(member, Authority.USUAL_LIFE));
            }
        }
    }

    private void newEpoch(Address address, Directories known) {
        Directory.Epoch used = known.epochOf(address);
        authority.newEpoch(address, used == null ? 0 : used.number());
    }

    private Register register() {
        return authority.register();
    }

    private String organisation() {
        return authority.issuer().organisation();
    }
}
