package dev.tutti.agent.tenant;

import dev.tutti.agent.platform.NotGrantedException;
import dev.tutti.agent.platform.Workshop;
import dev.tutti.agent.plugin.Switchboard;
import dev.tutti.api.operation.OperationFailedException;
import dev.tutti.api.operation.Reach;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Settings;
import dev.tutti.identity.Settings.Privilege;
import dev.tutti.planner.TuttiTypes;
import dev.tutti.planner.unit.Blueprint;
import dev.tutti.planner.unit.SecretNode;
import dev.tutti.planner.unit.Step;
import dev.tutti.planner.unit.Unit;
import dev.tutti.settings.SettingsFile;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.model.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Keeps another organisation from the executors that reach further than its user, unless it is granted them. */
public record Grants(Address agent, Supplier<Settings> settings, Switchboard switchboard) {
    /** Throws if a revision needs what its owner is not granted, so that it is not taken up. */
    public void check(String owner, Blueprint revision) throws NotGrantedException {
        Settings now = settings.get();
        for (Unit unit : revision.units().values()) {
            if (SecretNode.of(unit) != null && !now.grants(agent, owner, Privilege.SECRETS)) {
                throw new NotGrantedException(refusal(unit, owner, Privilege.SECRETS));
            }
            for (Step step : unit.steps()) {
                if (step.changesSettings() && !owner.equals(agent.organisation())) {
                    throw new NotGrantedException(onlyAnAdmin());
                }
                Type type = TuttiTypes.typeOf(step.operation().primary());
                Optional<Reach> reach =
                        step.isNothing() ? Optional.of(Reach.USER) : switchboard.reachOf(type.lineage());
                Optional<Privilege> lacking =
                        neededFor(reach.orElse(Reach.AGENT)).filter(needed -> !now.grants(agent, owner, needed));
                if (lacking.isPresent()) {
                    throw new NotGrantedException(
                            reach.isEmpty()
                                    ? unit.node() + " needs an executor for " + type.name() + ", and there is none here"
                                            + TuttiTypes.wayToGet(type.name())
                                    : refusal(unit, owner, lacking.get()));
                }
            }
        }
    }

    /**
     * Throws if an order may not go to an executor. A node keeps a grant that it has used, or withdrawing it would
     * leave the node running with no way to check, stop or delete it.
     */
    public void check(Workshop.Order order, Reach reach) throws OperationFailedException, IOException {
        // Only an admin's head is heard for that deployment, but any deployer can call its operations.
        if (order.job().step().changesSettings()
                && (order.job().isCall()
                        || !List.of(DeploymentId.settingsOf(agent), DeploymentId.labelsOf(agent))
                                .contains(order.deployment()))) {
            throw new OperationFailedException(onlyAnAdmin());
        }
        String owner = order.deployment().owner();
        Privilege needed = neededFor(reach).orElse(null);
        if (needed == null || owner.equals(agent.organisation())) {
            return;
        }
        Path used = order.folder().path().resolve("granted-" + SettingsFile.wordFor(needed));
        if (!Files.exists(used)) {
            if (!settings.get().grants(agent, owner, needed)) {
                throw new OperationFailedException(refusal(order.job().unit(), owner, needed));
            }
            Disk.REAL.replace(used, new byte[0]);
        }
    }

    private String onlyAnAdmin() {
        return "only an admin of " + agent.organisation() + " can change the settings of " + agent
                + ", with `tutti agent configure`";
    }

    private static Optional<Privilege> neededFor(Reach reach) {
        return switch (reach) {
            case USER -> Optional.empty();
            case CONTAINERS -> Optional.of(Privilege.CONTAINERS);
            case DEVICES -> Optional.of(Privilege.DEVICES);
            case AGENT -> Optional.of(Privilege.BUNDLES);
        };
    }

    private String refusal(Unit unit, String owner, Privilege needed) {
        String word = SettingsFile.wordFor(needed);
        return "%s needs %s, which %s does not grant to %s; to allow it, add %s to organisations.%s.grant in the gateway's %s"
                .formatted(unit.node(), word, agent, owner, word, owner, SettingsFile.NAME);
    }
}
