package dev.tutti.agent.secret;

import dev.tutti.identity.Address;
import dev.tutti.identity.LocalSecrets;
import dev.tutti.identity.Settings;
import dev.tutti.planner.reconcile.Stock;
import dev.tutti.protocol.trust.Grant;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.settings.SettingsFile;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds a deployment's secrets: on the gateway first, and then among those from an admin. The agent's thread owns it. */
public final class Supply {
    /** Nothing tells the agent of a change to the gateway's files, so it looks, but only while it uses a secret. */
    private static final long LOOK_EVERY = 2_000;

    private final Keyring keyring;
    private final LocalSecrets local;
    private final Supplier<Settings> settings;
    private final String owner;
    private final Consumer<String> log;
    private final Mask mask = new Mask();
    private final Set<String> complaints = new HashSet<>();
    private Map<String, String> values = Map.of();
    private boolean inUse;
    private Set<String> sought = Set.of();
    private Stock stock = Stock.NONE;
    private long restUntil;
    private boolean putOff;

    private record Found(String version, String value) {}

    /** {@code owner} is the deployment's organisation. */
    public Supply(
            Keyring keyring, LocalSecrets local, Supplier<Settings> settings, String owner, Consumer<String> log) {
        this.keyring = keyring;
        this.local = local;
        this.settings = settings;
        this.owner = owner;
        this.log = log;
    }

    /** As of the last look. */
    public Secrets secrets() {
        return new Secrets(values, mask);
    }

    public Mask mask() {
        return mask;
    }

    /** Of all that the gateway has, whoever may have them. */
    public Set<String> names() throws IOException {
        Set<String> names = new HashSet<>(local.names());
        names.addAll(keyring.secrets().keySet());
        return names;
    }

    public long nextLook(long now) {
        return !inUse ? Long.MAX_VALUE : putOff ? restUntil : now + LOOK_EVERY;
    }

    /** For each turn. A look reads a file for each secret, so after it the last word stands for a millisecond each. */
    public Stock lookFor(Set<String> names, long now) {
        putOff = now < restUntil && names.equals(sought);
        if (!putOff) {
            sought = names;
            stock = lookFor(names);
            restUntil = now + Math.min(names.size(), LOOK_EVERY);
        }
        return stock;
    }

    public Stock lookFor(Set<String> names) {
        inUse = !names.isEmpty();
        if (!inUse) {
            values = Map.of();
            return Stock.NONE;
        }
        Address agent = keyring.self().address();
        boolean granted = settings.get().grants(agent, owner, Settings.Privilege.SECRETS);
        Map<String, String> versions = new HashMap<>();
        Map<String, String> current = new HashMap<>();
        Map<String, Grant.Secret> fromAdmins = keyring.secrets();
        for (String name : granted ? names : Set.<String>of()) {
            Found found = find(name, fromAdmins);
            if (found != null) {
                versions.put(name, found.version());
                current.put(name, found.value());
            }
        }
        if (!current.equals(values)) {
            mask.learn(current.values());
            values = Map.copyOf(current);
        }
        return new Stock(
                versions,
                granted
                        ? "an admin of " + agent.organisation() + " gives it with `tutti secret set %s --to "
                                + agent.name() + "`"
                        : "add secrets to organisations." + owner + ".grant in the gateway's " + SettingsFile.NAME);
    }

    /** One of the gateway's, for its own settings. */
    public @Nullable String valueOf(String name) {
        Found found = find(name, keyring.secrets());
        return found == null ? null : found.value();
    }

    /** One on the gateway that cannot be read does not give way to the admin's, which it was meant to replace. */
    private @Nullable Found find(String name, Map<String, Grant.Secret> fromAdmins) {
        try {
            LocalSecrets.Secret own = local.get(name);
            Grant.Secret given = fromAdmins.get(name);
            return own != null
                    ? new Found(own.version(), own.value())
                    : given != null ? new Found(Long.toString(given.version()), given.value()) : null;
        } catch (IOException | IllegalArgumentException e) {
            if (complaints.add(name)) {
                log.accept(String.valueOf(e.getMessage()));
            }
            return null;
        }
    }
}
