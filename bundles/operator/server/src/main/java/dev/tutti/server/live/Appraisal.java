package dev.tutti.server.live;

import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.session.Roster;
import dev.tutti.identity.Address;
import java.io.IOException;
import java.util.Set;

/** A deployment's status, with what it was worked out from. It stands until there is news of the deployment or its agents. */
record Appraisal(DeploymentStatus status, long version, Set<Address> agents, long presences) {

    /** The versions are read first, since more may be heard while the status waits for the broker. */
    static Appraisal of(Approvable deployment, Roster roster) throws IOException, InterruptedException {
        long version = deployment.version();
        Set<Address> agents = deployment.ownHeads().keySet();
        long presences = roster.versionOf(agents);
        return new Appraisal(deployment.status(Audience.USUAL), version, agents, presences);
    }

    boolean holdsFor(Approvable deployment, Roster roster) {
        return version == deployment.version() && presences == roster.versionOf(agents);
    }
}
