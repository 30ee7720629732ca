package dev.tutti.client.enrolment;

import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Directory;
import dev.tutti.protocol.trust.SignedDirectory;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes an issuer's directory from the register. */
record Gazette(Register register, Issuer issuer) {
    /** How a lent credential leaves when its time is up. */
    static final String LAPSED = "lapsed";

    /** How an admin's issuing key leaves. */
    static final String ISSUER = "issuer";

    /** Each issuer repeats the newest pin, which so outlasts the admin who has set it. */
    SignedDirectory edition(Directories known) throws IOException {
        return edition(known, known.policiesOf(issuer.organisation()));
    }

    SignedDirectory edition(Directories known, Directory.@Nullable Pin policies) throws IOException {
        // It goes on from the last, which may know more than a register that has been restored.
        List<SignedDirectory> last = known.of(issuer.organisation(), issuer.id());
        Map<String, Directory.Epoch> addresses = new TreeMap<>();
        Set<String> revoked = new TreeSet<>();
        Set<BigInteger> serials = new TreeSet<>();
        long lapsedBy = 0;
        long serial = register.clock();
        for (SignedDirectory each : last) {
            Directory before = each.directory();
            before.addresses()
                    .forEach(
                            (name, epoch) -> addresses.merge(name, epoch, BinaryOperator.maxBy(Directory.Epoch.ORDER)));
            revoked.addAll(before.revoked());
            serials.addAll(Certificates.serialsIn(before.crl()));
            lapsedBy = Math.max(lapsedBy, before.lapsedBy());
            serial = Math.max(serial, before.serial() + 1);
        }
        register.all(Register.EPOCHS, "")
                .forEach((name, epoch) -> addresses.merge(
                        name.substring(0, name.indexOf(' ')),
                        new Directory.Epoch(epoch.number(), epoch.keys().publicKey()),
                        BinaryOperator.maxBy(Directory.Epoch.ORDER)));
        Map<String, Member> members = register.all(Register.MEMBERS, "");
        register.all(Register.BOOTSTRAPS, "").forEach((key, bootstrap) -> members.put(key, bootstrap.holder()));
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

        Directory only = last.size() == 1 ? last.get(0).directory() : null;
        if (only != null
                && Objects.equals(policies, only.policies())
                && List.of(addresses, List.copyOf(revoked), lapsedBy, kept)
                        .equals(List.of(only.addresses(), only.revoked(), only.lapsedBy(), only.kept()))) {
            return last.get(0);
        }
        String crl = Certificates.revocationList(issuer.signing(), List.copyOf(serials));
        return SignedDirectory.sign(
                new Directory(
                        issuer.organisation(), serial, addresses, List.copyOf(revoked), lapsedBy, kept, crl, policies),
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
