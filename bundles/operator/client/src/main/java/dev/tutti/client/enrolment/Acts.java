package dev.tutti.client.enrolment;

import dev.tutti.client.session.Logbook;
import dev.tutti.identity.Identity;
import dev.tutti.protocol.document.Event;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Puts an admin's changes to the register into the words of the audit trail. Keys and secrets are only named. */
record Acts(Register register, Logbook logbook) {
    /** Those since the last call. */
    List<Event> drain() {
        return register.drainChanges().stream().flatMap(this::eventOf).toList();
    }

    private Stream<Event> eventOf(Register.Change change) {
        Record value = change.value();
        String name = change.name();
        if (value instanceof Member member) {
            Identity identity = member.identity();
            String act = !change.isNew() ? "renew" : identity.isLent() ? "lend" : member.isPerson() ? "add" : "enrol";
            return Stream.of(certifying(act, identity));
        } else if (value instanceof Register.Allowance bootstrap) {
            return Stream.of(certifying("bootstrap", bootstrap.holder().identity()));
        } else if (value instanceof Register.Departure departure) {
            return Stream.of(logbook.event(verbFor(departure.how()), holderOf(name)));
        } else if (value instanceof Register.Secret secret) {
            return Stream.of(logbook.event(secret.base64() == null ? "remove-secret" : "set-secret", name));
        } else if (value instanceof Register.Epoch) {
            return Stream.of(logbook.event("new-key", name.substring(0, name.indexOf(' '))));
        }
        return change.kind().equals(Register.DECLINED) ? Stream.of(logbook.event("decline", name)) : Stream.empty();
    }

    private Event certifying(String act, Identity identity) {
        return logbook.event(act, identity.name())
                .with("roles", identity.roles())
                .with("deployments", identity.deployments())
                .with("until", Instant.ofEpochSecond(identity.expires()).toString());
    }

    private static String verbFor(String how) {
        return how.equals(Gazette.ISSUER) ? "revoke-issuer" : how.replaceFirst("d$", "");
    }

    private String holderOf(String key) {
        return Stream.concat(
                        register.all(Register.MEMBERS, key).values().stream(),
                        register.all(Register.BOOTSTRAPS, key).values().stream().map(Register.Allowance::holder))
                .map(member -> member.identity().name())
                .findFirst()
                .orElse("key " + key);
    }
}
