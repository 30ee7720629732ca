package dev.tutti.client.enrolment;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Address;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Names;
import dev.tutti.identity.Role;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Directory;
import dev.tutti.protocol.trust.SignedDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Lets an organisation's people in, and out again. The caller publishes. */
public record People(Administration administration) {
    public static final Duration LONGEST_LOAN = Duration.ofDays(30);

    /** What someone who has just been let in is given. {@code issuer} is for an admin. */
    public record Entrant(Credentials credentials, @Nullable Issuer issuer) {}

    /** A person who is in already gets one more credential, as for a second machine. */
    public Entrant add(String person, Set<Role> roles, Duration life, @Nullable Path rootKey) throws IOException {
        Issuer own = roles.contains(Role.ADMIN)
                ? Issuer.under(
                        authority().rootKey(rootKey), authority().issuer().organisation())
                : null;
        if (own != null) {
            // A broker that reads revocation lists wants one from each issuer before it lets its members in.
            administration.decree(new Gazette(new Register(), own).edition(Directories.NONE));
        }
        List<String> claims = Issuer.claims(Names.check("person", person), new TreeSet<>(roles), List.of());
        return new Entrant(authority().admit(unusedName(person), claims, life, own), own);
    }

    /** A credential that acts as a person, for some deployments and for a short time. */
    public Entrant lend(String person, List<String> deployments, Duration life) throws IOException {
        if (credentialsOf(person).stream().noneMatch(member -> member.identity().has(Role.DEPLOY))) {
            throw new RefusedException(person + " may not deploy, and so has nothing to lend");
        } else if (life.compareTo(LONGEST_LOAN) > 0) {
            throw new RefusedException("a lent credential lasts at most " + LONGEST_LOAN.toDays() + " days");
        }
        deployments.forEach(id -> Names.check("deployment", id));
        List<String> claims = Issuer.claims(person, List.of(Role.DEPLOY), deployments);
        return new Entrant(authority().admit(unusedName(person), claims, life, null), null);
    }

    /** Shuts out a person with all that they have lent, or one credential. Returns those that it has shut out. */
    public List<Member> remove(String name, @Nullable Path rootKey) throws IOException, InterruptedException {
        List<Member> leavers = credentialsOf(name);
        Instance self = administration.session().self();
        if (leavers.stream().anyMatch(member -> member.instance().equals(self))) {
            throw new RefusedException("nobody can remove themselves; have another admin do it");
        }
        List<String> issuers = leavers.stream()
                .map(Member::ownIssuer)
                .filter(id -> !id.isEmpty())
                .toList();
        Certified root = issuers.isEmpty() ? null : authority().rootKey(rootKey);
        administration.dismiss(leavers, "removed");
        if (root == null) {
            administration.newEpoch(self.address());
        } else {
            revoke(issuers, root);
        }
        return leavers;
    }

    /** An admin could certify anyone and knew every shared key, so all of that is made anew. */
    private void revoke(List<String> issuers, Certified root) throws IOException, InterruptedException {
        String organisation = authority().issuer().organisation();
        List<Member> orphans = authority().members().stream()
                .filter(member -> issuers.contains(member.identity().issuer()))
                .toList();
        administration.keepWorkOf(orphans);
        for (Member orphan : orphans) {
            if (orphan.identity().isLent()) {
                authority().dismiss(orphan.identity().key(), "removed");
            } else {
                authority().put(authority().issuer().renew(orphan, Authority.USUAL_LIFE));
            }
        }
        authority().register().all(Register.EPOCHS, "").keySet().stream()
                .map(name -> new Address(name.substring(0, name.indexOf(' ')), organisation))
                .distinct()
                .forEach(administration::newEpoch);
        issuers.forEach(id -> authority().dismiss(id, Gazette.ISSUER));
        List<String> all = new ArrayList<>();
        authority().register().all(Register.DEPARTURES, "").forEach((id, left) -> {
            if (left.how().equals(Gazette.ISSUER)) {
                all.add(id);
            }
        });
        var decree = new Directory(organisation, authority().register().clock(), Map.of(), all, 0, List.of(), "");
        administration.decree(SignedDirectory.sign(decree, root));
    }

    /** By the person's name, or by one credential's: {@code operators/name}. */
    private List<Member> credentialsOf(String name) throws RefusedException {
        List<Member> found = authority().members().stream()
                .filter(member -> member.isPerson()
                        && (member.identity().person().equals(name)
                                || ("operators/" + member.instance().name()).equals(name)))
                .toList();
        if (found.isEmpty()) {
            throw new RefusedException("there is no person '" + name + "'; `tutti org list` shows who there is");
        }
        return found;
    }

    /** No name is used twice, since what is kept of a leaver's work goes by it. */
    private Instance unusedName(String person) {
        Address operators = administration.session().self().address();
        var plain = new Instance(operators, person);
        boolean used = authority().register().all(Register.MEMBERS, "").values().stream()
                .anyMatch(member -> member.instance().equals(plain));
        return used
                ? new Instance(
                        operators,
                        person + "-" + administration.session().newName().substring(0, 6))
                : plain;
    }

    private Authority authority() {
        return administration.authority();
    }
}
