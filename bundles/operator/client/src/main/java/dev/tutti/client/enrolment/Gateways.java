package dev.tutti.client.enrolment;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Lets an organisation's gateways in, and out again. The caller publishes. */
public record Gateways(Administration administration) {
    /**
     * A gateway that has left.
     *
     * @param secrets the names of those that it knows
     */
    public record Gone(Instance instance, List<String> secrets) {}

    /** {@code name} is an instance, or an agent whose next number it is to get. */
    public Instance vacant(String name) throws RefusedException {
        if (!name.contains("/")) {
            Address agent = Address.parse(name, organisation());
            long last = authority().register().all(Register.MEMBERS, "").values().stream()
                    .map(Member::instance)
                    .filter(each -> each.address().equals(agent) && each.name().matches("\\d{1,15}"))
                    .mapToLong(each -> Long.parseLong(each.name()))
                    .reduce(0, Math::max);
            return new Instance(agent, Long.toString(last + 1));
        }
        Instance instance = Instance.parse(withOrganisation(name));
        if (authority().members().stream().anyMatch(member -> member.instance().equals(instance))) {
            throw new RefusedException(
                    instance + " is enrolled already; `tutti agent replace` gives its name to another gateway");
        }
        // Another admin may have set one while the name's last bearer was being dismissed.
        new Vault(authority()).clear(instance);
        return instance;
    }

    /** The instance of that name, or an agent's only one. */
    public Member named(String name) throws RefusedException {
        String full = withOrganisation(name);
        List<Member> named = authority().members().stream()
                .filter(member -> !member.isPerson())
                .filter(member -> List.of(
                                member.identity().name(),
                                member.instance().address().toString())
                        .contains(full))
                .toList();
        if (named.isEmpty()) {
            throw new RefusedException("there is no gateway " + full + "; `tutti agents` lists them");
        } else if (named.size() > 1 && !name.contains("/")) {
            throw new RefusedException(name + " has " + named.size() + " instances; name one, as in "
                    + named.get(0).instance());
        }
        return named.get(0);
    }

    /** For one that is in safe hands. Its peers see it leave, and its credentials stop working. */
    public Gone retire(Member gateway) throws IOException, InterruptedException {
        return withoutHeir(dismiss(gateway, "retired"));
    }

    /** For one that may be in other hands, which must not read what its address is sent from now on. */
    public Gone revoke(Member gateway) throws IOException, InterruptedException {
        return withoutHeir(revokeForReplacement(gateway));
    }

    /** The same by name, and also for one that has been retired, since its address's key was left as it was. */
    public Gone revoke(String name) throws IOException, InterruptedException {
        Optional<Member> former = authority().register().all(Register.MEMBERS, "").values().stream()
                .filter(member -> !member.isPerson() && member.identity().name().equals(withOrganisation(name)))
                .findAny();
        return revoke(
                former.isPresent()
                                && authority().members().stream()
                                        .noneMatch(member -> member.instance()
                                                .equals(former.get().instance()))
                        ? former.get()
                        : named(name));
    }

    private Gone withoutHeir(Gone gone) {
        new Vault(authority()).clear(gone.instance());
        return gone;
    }

    /** The same, but its own secrets stay for the gateway that the caller enrols under its name. */
    public Gone revokeForReplacement(Member gateway) throws IOException, InterruptedException {
        administration.newEpoch(gateway.instance().address());
        return dismiss(gateway, "revoked");
    }

    private Gone dismiss(Member gateway, String how) throws IOException, InterruptedException {
        // Two admins who were offline may both have enrolled the name.
        administration.dismiss(
                authority().members().stream()
                        .filter(member -> member.instance().equals(gateway.instance()))
                        .toList(),
                how);
        return new Gone(
                gateway.instance(),
                List.copyOf(new Vault(authority()).of(gateway.instance()).keySet()));
    }

    private String withOrganisation(String name) {
        return name.contains("@") ? name : name + "@" + organisation();
    }

    private String organisation() {
        return authority().issuer().organisation();
    }

    private Authority authority() {
        return administration.authority();
    }
}
