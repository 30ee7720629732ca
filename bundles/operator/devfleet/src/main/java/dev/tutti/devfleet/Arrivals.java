package dev.tutti.devfleet;

import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.transport.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Waits for agents that have just been started to come online. */
public record Arrivals(DevFleet fleet, Home home, Transport transport) {
    private static final Duration USUAL_TIMEOUT = Duration.ofMinutes(2);
    private static final long LOOK_EVERY = 250;

    /** With the broker stopped there is nothing to wait for. */
    public void await(List<Instance> started, @Nullable Duration timeout) throws IOException, InterruptedException {
        if (fleet.ps().stream().noneMatch(member -> member.name().equals(Member.BROKER) && member.pid() != null)) {
            return;
        }
        Map<String, List<Instance>> byOrganisation = started.stream()
                .collect(Collectors.groupingBy(instance -> instance.address().organisation()));
        for (Map.Entry<String, List<Instance>> each : byOrganisation.entrySet()) {
            try (Operator operator =
                    Operator.dial(home, each.getKey(), transport, Objects.requireNonNullElse(timeout, USUAL_TIMEOUT))) {
                await(operator, each.getValue());
            }
        }
    }

    private void await(Operator operator, List<Instance> instances) throws IOException, InterruptedException {
        // A new instance of an agent that has secrets gets them by a grant.
        try (Administration administration = operator.administration()) {
            administration.sync().publish();
        }
        var roster = operator.roster();
        roster.callRoll(instances.stream().map(Instance::address).distinct().toList(), Duration.ofMillis(LOOK_EVERY));
        while (!operator.session()
                .await("the agents", LOOK_EVERY, () -> instances.stream().allMatch(roster::isOnline))) {
            for (Member member : fleet.ps()) {
                if (member.pid() == null
                        && member.url() == null
                        && member.instance() != null
                        && instances.contains(new Instance(Address.parse(member.name()), member.instance()))) {
                    throw new IOException(member.name() + " has ended:\n" + fleet.lastOutput(member));
                }
            }
        }
    }
}
