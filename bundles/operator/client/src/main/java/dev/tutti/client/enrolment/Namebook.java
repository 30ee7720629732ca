package dev.tutti.client.enrolment;

import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Which names an organisation's gateways have, have had and have asked for. Each question costs the same however many there are. */
final class Namebook {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,15}");

    private final Set<Instance> enrolled = new HashSet<>();
    private final Set<Instance> everUsed = new HashSet<>();
    private final Map<Address, Long> lastNumbers = new HashMap<>();
    private final Map<Instance, Set<String>> claimants = new HashMap<>();

    Namebook(Register register) {
        register.all(Register.MEMBERS, "").forEach((key, member) -> {
            use(member.instance());
            if (!register.has(Register.DEPARTURES, key)) {
                enrolled.add(member.instance());
            }
        });
        register.all(Register.CLAIMS, "").forEach((key, claim) -> {
            if (!register.has(Register.MEMBERS, key)
                    && !register.has(Register.DECLINED, key)
                    && !register.has(Register.DEPARTURES, claim.bootstrap())) {
                claim(Instance.parse(claim.instance()), key);
            }
        });
    }

    void claim(Instance name, String key) {
        claimants.computeIfAbsent(name, any -> new HashSet<>()).add(key);
    }

    void enrol(Instance name) {
        enrolled.add(name);
        use(name);
    }

    private void use(Instance name) {
        everUsed.add(name);
        if (NUMBER.matcher(name.name()).matches()) {
            lastNumbers.merge(name.address(), Long.parseLong(name.name()), Math::max);
        }
    }

    boolean isEnrolled(Instance name) {
        return enrolled.contains(name);
    }

    boolean hasBeenUsed(Instance name) {
        return everUsed.contains(name);
    }

    boolean isContested(Instance name) {
        return claimants.getOrDefault(name, Set.of()).size() > 1;
    }

    /** Above all that have been used, and none that a gateway has asked for. */
    Instance nextNumber(Address agent) {
        Instance next;
        do {
            next = new Instance(agent, Long.toString(lastNumbers.merge(agent, 1L, Long::sum)));
        } while (claimants.containsKey(next) || everUsed.contains(next));
        return next;
    }
}
