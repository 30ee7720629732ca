package dev.tutti.client.enrolment;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Address;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.protocol.bootstrap.Bootstrap;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** An organisation's bootstrap identities. The caller publishes, and then writes {@link AgentFolder#writeSeed}. */
public record Bootstraps(Administration administration) {
    public static final int USUAL_USES = 100;
    public static final Duration USUAL_LIFE = Duration.ofDays(30);

    /** One that has not been revoked, with how many gateways it may enrol and has enrolled. */
    public record Standing(Identity identity, int uses, int used) {}

    /** The agent exists from now on, so it can be deployed to before its first gateway boots. */
    public Bootstrap issue(String agent, int uses, Duration life) throws IOException {
        if (agent.contains("/")) {
            throw new RefusedException("a bootstrap identity is for an agent, such as "
                    + agent.substring(0, agent.indexOf('/')) + "; a gateway takes its own name from agent.yaml");
        } else if (uses < 1) {
            throw new RefusedException("a bootstrap identity needs at least one use");
        }
        Issuer issuer = authority().issuer();
        Address address = Address.parse(agent, issuer.organisation());
        Authority.checkAgent(address);
        var instance = new Instance(
                address.bootstrap(
                        Integer.parseUnsignedInt(administration.session().newName(), 0, 8, 16)),
                address.name());
        authority().open(address);
        Keys keys = Keys.generate();
        Member holder = issuer.certify(
                instance, keys.publicKey(), List.of(), life, new Issuer.Particulars(List.of(), "", Map.of(), ""));
        register().put(Register.BOOTSTRAPS, holder.identity().key(), new Register.Allowance(holder, uses));
        return new Bootstrap(instance.toString(), new Certified(keys, holder.chain()));
    }

    public List<Standing> all() {
        Map<String, Integer> used = new HashMap<>();
        register().all(Register.USES, "").values().forEach(use -> used.merge(use.bootstrap(), 1, Integer::sum));
        return register().all(Register.BOOTSTRAPS, "").entrySet().stream()
                .map(each -> new Standing(
                        each.getValue().holder().identity(),
                        each.getValue().uses(),
                        used.getOrDefault(each.getKey(), 0)))
                .filter(each -> !isRevoked(each.identity()))
                .sorted(Comparator.comparingLong(each -> each.identity().expires()))
                .toList();
    }

    /** The addresses from which nothing counts any more. */
    Set<Address> revoked() {
        return register().all(Register.BOOTSTRAPS, "").values().stream()
                .map(Register.Allowance::holder)
                .filter(holder -> isRevoked(holder.identity()))
                .map(holder -> holder.instance().address())
                .collect(Collectors.toSet());
    }

    /** Those of an admin who has been removed go with them. */
    private boolean isRevoked(Identity identity) {
        return register().has(Register.DEPARTURES, identity.key())
                || register().has(Register.DEPARTURES, identity.issuer());
    }

    /** Whether a name, as a user types it, is a bootstrap identity's. */
    public boolean covers(String name) {
        return addressIn(name).isBootstrap();
    }

    /** The gateways that it has enrolled stay. */
    public Standing revoke(String name) throws RefusedException {
        Standing named = all().stream()
                .filter(each -> each.identity().instance().address().equals(addressIn(name)))
                .findFirst()
                .orElseThrow(() -> new RefusedException(
                        "there is no bootstrap identity " + name + "; `tutti org list` shows them"));
        authority().dismiss(named.identity().key(), "revoked");
        return named;
    }

    private Address addressIn(String name) {
        return Address.parse(
                name.replaceFirst("/[^@]*", ""), authority().issuer().organisation());
    }

    private Register register() {
        return authority().register();
    }

    private Authority authority() {
        return administration.authority();
    }
}
