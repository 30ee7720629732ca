package dev.tutti.client.enrolment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Names;
import dev.tutti.protocol.trust.Grant;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An organisation's secrets. Each is for all instances of an agent, present and future, or for one of them.
 *
 * @param restored whether it has come from a backup, so that gateways may have what it does not know of
 */
public record Vault(Authority authority, boolean restored) {
    private static final int MOST_BYTES = 64 << 10;

    /** An instance's and its agent's have to fit one message, escaped and encoded twice. */
    private static final int MOST_PER_HOLDER = 256 << 10;

    /**
     * All that is told of a secret.
     *
     * @param holder {@code store}, or {@code store/0142}
     */
    public record Listing(String holder, String name, Instant changed) {}

    public Vault(Authority authority) {
        this(authority, false);
    }

    /** The one spelling of an agent or instance of this organisation, whether or not it is enrolled. */
    public String holderNamed(String name) throws RefusedException {
        String own = authority.issuer().organisation();
        String[] parts = name.split("@", 2);
        if (parts.length == 2 && !parts[1].equals(own)) {
            throw new RefusedException("only an admin of " + parts[1] + " can set the secrets of " + name);
        }
        return parts[0];
    }

    /** The enrolled instances that a holder stands for. */
    public List<Instance> instancesOf(String holder) {
        return authority.members().stream()
                .filter(member -> !member.isPerson())
                .map(Member::instance)
                .filter(each -> holder.equals(each.address().name()) || holder.equals(holderFor(each)))
                .distinct()
                .toList();
    }

    /** The value that it has already changes nothing, so its readers keep running. */
    public void set(String holder, String name, String value) throws RefusedException {
        if (instancesOf(holder).isEmpty() && !authority.expects(holder)) {
            throw new RefusedException("there is no gateway " + holder + "; enrol it first, or see `tutti agents`");
        }
        Register.Secret known = kept(holder + " ").get(name);
        if (!restored && known != null && valueOf(known).equals(value)) {
            return;
        }
        byte[] bytes = value.getBytes(UTF_8);
        long others = kept(holder + " ").entrySet().stream()
                .filter(each -> !each.getKey().equals(name))
                .mapToLong(each -> valueOf(each.getValue()).getBytes(UTF_8).length)
                .sum();
        if (bytes.length > MOST_BYTES || others + bytes.length > MOST_PER_HOLDER) {
            throw new RefusedException("a secret can be up to 64 KiB, and all those of " + holder + " up to 256 KiB");
        }
        put(holder, name, Base64.getEncoder().encodeToString(bytes));
    }

    public void remove(String holder, String name) throws RefusedException {
        if (!kept(holder + " ").containsKey(name)
                && !(restored && !instancesOf(holder).isEmpty())) {
            throw new RefusedException(holder + " has no secret '" + name + "'; `tutti secret list` shows them");
        }
        put(holder, name, null);
    }

    /** Removes those that are for one instance alone, so that no other gateway gets them with its name. */
    void clear(Instance instance) {
        String holder = holderFor(instance);
        kept(holder + " ").keySet().forEach(name -> put(holder, name, null));
    }

    private static String holderFor(Instance instance) {
        return instance.address().name() + "/" + instance.name();
    }

    private void put(String holder, String name, @Nullable String base64) {
        Register register = authority.register();
        register.put(
                Register.SECRETS,
                holder + " " + Names.check("secret", name),
                new Register.Secret(register.nextVersion(), base64));
    }

    public List<Listing> list() {
        return kept("").entrySet().stream()
                .map(each -> new Listing(
                        each.getKey().split(" ", 2)[0],
                        each.getKey().split(" ", 2)[1],
                        Instant.ofEpochMilli(each.getValue().version()).truncatedTo(ChronoUnit.SECONDS)))
                .toList();
    }

    /** By name, with those that have been removed. One for the instance takes the place of one for its agent. */
    SortedMap<String, Register.Secret> everOf(Instance instance) {
        String agent = instance.address().name();
        SortedMap<String, Register.Secret> secrets = authority.register().all(Register.SECRETS, agent + " ");
        authority
                .register()
                .all(Register.SECRETS, holderFor(instance) + " ")
                .forEach((name, own) -> secrets.merge(name, own, (agents, any) -> own.base64() == null ? agents : own));
        return secrets;
    }

    SortedMap<String, Grant.Secret> of(Instance instance) {
        SortedMap<String, Grant.Secret> secrets = new TreeMap<>();
        everOf(instance).forEach((name, secret) -> {
            if (secret.base64() != null) {
                secrets.put(name, new Grant.Secret(secret.version(), valueOf(secret)));
            }
        });
        return secrets;
    }

    private SortedMap<String, Register.Secret> kept(String beginning) {
        SortedMap<String, Register.Secret> secrets = authority.register().all(Register.SECRETS, beginning);
        secrets.values().removeIf(secret -> secret.base64() == null);
        return secrets;
    }

    private static String valueOf(Register.Secret secret) {
        return new String(Base64.getDecoder().decode(requireNonNull(secret.base64())), UTF_8);
    }
}
