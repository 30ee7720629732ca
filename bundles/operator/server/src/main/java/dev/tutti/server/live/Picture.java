package dev.tutti.server.live;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.History;
import dev.tutti.client.session.Inventory;
import java.util.List;
import java.util.Map;

/**
 * All that the broker said of one organisation at one moment. A deployment goes by {@code id}, or by {@code id@owner}
 * if it is another organisation's, and they come in the order of these names.
 *
 * @param version grows with each picture that differs from the last
 * @param trouble why it may be out of date, or nothing
 * @param revisions of the organisation's own deployments, the newest last
 * @param unreadable why a deployment has no status
 */
public record Picture(
        long version,
        String trouble,
        Map<String, DeploymentStatus> deployments,
        Map<String, List<History.Entry>> revisions,
        Map<String, String> unreadable,
        List<Inventory.Item> instances) {

    public static final Picture NONE =
            new Picture(0, "the broker has not been heard yet", Map.of(), Map.of(), Map.of(), List.of());

    /** If not, the rest is as it was last heard. */
    public boolean isLive() {
        return trouble.isEmpty();
    }

    Picture with(long version, String trouble) {
        return new Picture(version, trouble, deployments, revisions, unreadable, instances);
    }
}
