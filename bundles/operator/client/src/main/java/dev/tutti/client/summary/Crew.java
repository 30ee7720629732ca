package dev.tutti.client.summary;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.deployment.InstanceStatus.Standing;
import dev.tutti.identity.Address;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All instances of one agent. */
public record Crew(Address agent, List<InstanceStatus> instances) {
    private static final int MOST_FOLLOWED_SINGLY = 4;
    private static final int MOST_REVISIONS = 4;

    public static List<Crew> of(DeploymentStatus status) {
        return status.instances().stream()
                .collect(groupingBy(InstanceStatus::agent, LinkedHashMap::new, toList()))
                .entrySet()
                .stream()
                .map(each -> new Crew(each.getKey(), each.getValue()))
                .toList();
    }

    /** Whether progress is shown for them together. */
    public boolean isCrowd() {
        return instances.size() > MOST_FOLLOWED_SINGLY;
    }

    /** How many are at each revision, the newest first. */
    public Map<Integer, Long> byRevision() {
        return instances.stream()
                .collect(groupingBy(
                        InstanceStatus::revision,
                        () -> new TreeMap<Integer, Long>(Comparator.reverseOrder()),
                        counting()));
    }

    public String revisions() {
        Map<Integer, Long> counts = byRevision();
        long older = counts.values().stream()
                .skip(MOST_REVISIONS)
                .mapToLong(Long::longValue)
                .sum();
        return "%s: %s: %s%s"
                .formatted(
                        agent,
                        instances.size() + (instances.size() == 1 ? " instance" : " instances"),
                        counts.entrySet().stream()
                                .limit(MOST_REVISIONS)
                                .map(each -> each.getValue()
                                        + (each.getKey() == 0 ? " at none yet" : " at revision " + each.getKey()))
                                .collect(joining(", ")),
                        older == 0 ? "" : ", " + older + " older");
    }

    public long done() {
        return count(Standing.ARRIVED, Standing.STANDING_BY, Standing.DRIFTED);
    }

    public long failed() {
        return count(Standing.FAILED, Standing.REFUSED, Standing.ROLLING_BACK, Standing.ROLLED_BACK);
    }

    private long count(Standing... standings) {
        return instances.stream()
                .filter(each -> List.of(standings).contains(each.standing()))
                .count();
    }

    public String progress() {
        long standingBy = count(Standing.STANDING_BY);
        long offline = instances.stream().filter(each -> !each.online()).count();
        return done() + "/" + instances.size() + " instances done"
                + (standingBy == 0 ? "" : ", " + standingBy + " of them standing by")
                + (failed() == 0 ? "" : ", " + failed() + " failed")
                + (offline == 0 ? "" : ", " + offline + " offline");
    }
}
