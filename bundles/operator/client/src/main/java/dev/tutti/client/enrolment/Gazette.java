package dev.tutti.client.enrolment;

import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Directory;
import dev.tutti.protocol.trust.SignedDirectory;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;

/** Writes an issuer's directory from the register. */
record Gazette(Register register, Issuer issuer) {
    /** How a lent credential leaves when its time is up. */
    static final String LAPSED = "lapsed";

    /** How an admin's issuing key leaves. */
    static final String ISSUER = "issuer";

    SignedDirectory edition(Directories known) throws IOException {
        SignedDirectory last = known.of(issuer.organisation(), issuer.id());
        // It goes on from the last, which may know more than a register that has been restored.
        Directory before = last != null
                ? last.directory()
                : new Directory(issuer.organisation(), 0, Map.of(), List.of(), 0, List.of(), "");
        Map<String, Directory.Epoch> addresses = new TreeMap<>(before.addresses());
        register.all(Register.EPOCHS, "")
                .forEach((name, epoch) -> addresses.merge(
                        name.substring(0, name.indexOf(' ')),
                        new Directory.Epoch(epoch.number(), epoch.keys().publicKey()),
                        BinaryOperator.maxBy(Directory.Epoch.ORDER)));
        Map<String, Member> members = register.all(Register.MEMBERS, "");
        Set<String> revoked = new TreeSet<>(before.revoked());
        List<BigInteger> serials = new ArrayList<>();
        long lapsedBy = before.lapsedBy();
        for (Map.Entry<String, Register.Departure> left :
                register.all(Register.DEPARTURES, "").entrySet()) {
            Member member = members.get(left.getKey());
            // CI may get a credential for each run, and those must not pile up in the directory.
            if (member != null && left.getValue().how().equals(LAPSED)) {
                lapsedBy = Math.max(lapsedBy, member.identity().expires());
            } else {
                revoked.add(left.getKey());
                serials.addAll(member == null ? List.of() : serialsOf(member));
            }
        }
        List<String> kept = register.all(Register.KEPT, "").values().stream()
                .map(Register.Kept::digest)
                .toList();

        if (last != null
                && List.of(addresses, List.copyOf(revoked), lapsedBy, kept)
                        .equals(List.of(before.addresses(), before.revoked(), before.lapsedBy(), before.kept()))) {
            return last;
        }
        long serial = Math.max(register.clock(), before.serial() + 1);
        String crl = Certificates.revocationList(issuer.signing(), serials);
        return SignedDirectory.sign(
                new Directory(issuer.organisation(), serial, addresses, List.copyOf(revoked), lapsedBy, kept, crl),
                issuer.signing());
    }

    /** X.509 lets an issuer revoke only what it has issued. */
    private List<BigInteger> serialsOf(Member member) {
        String own = issuer.id() + " ";
        return member.serials().stream()
                .filter(serial -> serial.startsWith(own))
                .map(serial -> new BigInteger(serial.substring(own.length()), 16))
                .toList();
    }
}
