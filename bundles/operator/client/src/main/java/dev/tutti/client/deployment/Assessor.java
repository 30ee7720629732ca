package dev.tutti.client.deployment;

import dev.tutti.client.session.Roster;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds what instances report against a revision, as if that were not staged. */
record Assessor(Chronicle chronicle, Roster roster, Absences absences) {

    DeploymentStatus assess(History history, Audience audience) throws IOException, InterruptedException {
        DeploymentId id = chronicle.id();
        var aim = Assessment.Aim.of(history, chronicle.details(history));
        return new Assessment(id, id.owner(), aim, roster, chronicle.watch().accounts(), left()).of(audience);
    }

    /** The agents of which an instance has arrived. */
    Set<String> upToDate(@Nullable History history) throws IOException, InterruptedException {
        return history == null
                ? Set.of()
                : assess(history, Audience.USUAL).instances().stream()
                        .filter(instance -> instance.standing().hasArrived())
                        .map(instance -> chronicle.id().nameOf(instance.agent()))
                        .collect(Collectors.toSet());
    }

    Set<Instance> reporters() {
        Set<Instance> reporters = new HashSet<>(chronicle.watch().accounts().keySet());
        reporters.removeAll(left());
        return reporters;
    }

    /** Those that silence has retired. */
    Set<Instance> left() {
        return absences.among(
                chronicle.watch().accounts(), chronicle.session().line().date());
    }
}
