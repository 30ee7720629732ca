package dev.tutti.installer.internal;

import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import org.osgi.framework.Bundle;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/**
 * Keeps a new bundle from being wired to those that are on their way out. bnd has a bundle import what it exports, and
 * Felix prefers what is already resolved, so a new version would otherwise run some of the old one's classes.
 */
record Isolation(Set<Long> retired) implements ResolverHookFactory, ResolverHook {
    @Override
    public ResolverHook begin(Collection<BundleRevision> triggers) {
        return this;
    }

    @Override
    public void filterMatches(BundleRequirement requirement, Collection<BundleCapability> candidates) {
        Bundle needy = requirement.getRevision().getBundle();
        candidates.removeIf(candidate -> {
            Bundle provider = candidate.getRevision().getBundle();
            return !provider.equals(needy)
                    && (retired.contains(provider.getBundleId())
                            || Objects.equals(provider.getSymbolicName(), needy.getSymbolicName()));
        });
    }

    @Override
    public void filterResolvable(Collection<BundleRevision> candidates) {}

    @Override
    public void filterSingletonCollisions(BundleCapability singleton, Collection<BundleCapability> collisions) {}

    @Override
    public void end() {}
}
