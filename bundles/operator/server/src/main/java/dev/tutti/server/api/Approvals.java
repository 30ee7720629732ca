package dev.tutti.server.api;

import static dev.tutti.client.summary.Shapes.object;

import dev.tutti.client.Locks;
import dev.tutti.client.RefusedException;
import dev.tutti.client.consent.Review;
import dev.tutti.client.consent.Verdicts;
import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Address;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Verdict;
import dev.tutti.server.live.Lookout;
import dev.tutti.server.live.Picture;
import dev.tutti.server.live.Shift;
import dev.tutti.server.web.Refusal;
import dev.tutti.server.web.Request;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** What waits for a signature, and the organisation's verdict on exactly what a person has been shown. */
final class Approvals {
    private static final int LONGEST_REASON = 500;
    private static final int TURN_WITHIN_SECONDS = 10;

    private interface Sitting {
        Object hold(Shift shift, Approvable deployment, Path approved) throws IOException, InterruptedException;
    }

    private final String organisation;
    private final Lookout lookout;
    private final Semaphore bench = new Semaphore(1);

    Approvals(String organisation, Lookout lookout) {
        this.organisation = organisation;
        this.lookout = lookout;
    }

    static boolean isAwaiting(InstanceStatus instance) {
        return instance.standing() == InstanceStatus.Standing.AWAITING_APPROVAL;
    }

    /** How many deployments wait for this organisation. */
    static long pending(Picture picture, String organisation) {
        return picture.deployments().values().stream()
                .filter(status -> status.instances().stream()
                        .anyMatch(each ->
                                isAwaiting(each) && each.agent().organisation().equals(organisation)))
                .count();
    }

    Object all(Picture picture) {
        List<Object> rows = new ArrayList<>();
        for (DeploymentStatus status : picture.deployments().values()) {
            status.instances().stream()
                    .filter(Approvals::isAwaiting)
                    .collect(Collectors.groupingBy(each -> each.agent().organisation()))
                    .forEach((whose, waiting) -> rows.add(object(
                            "id", status.id(),
                            "revision", status.revision(),
                            "organisation", whose,
                            "ours", whose.equals(organisation),
                            "agents",
                                    waiting.stream()
                                            .map(each -> each.agent().toString())
                                            .distinct()
                                            .toList(),
                            "note", waiting.get(0).note())));
        }
        return rows;
    }

    Object review(Picture picture, Request request) throws IOException, InterruptedException {
        return sit(picture, request, (shift, deployment, approved) -> {
            Map<Address, Head> heads = Verdicts.headsOf(deployment);
            String author = deployment.author();
            List<Review> reviews = reviews(deployment, heads, approved);
            return object(
                    "revision", reviews.get(0).revision(),
                    "author", author,
                    "reviews", reviews.stream().map(Shapes::of).toList());
        });
    }

    Object approve(Picture picture, Request request) throws IOException, InterruptedException {
        Map<String, Object> seen = request.json();
        return sit(picture, request, (shift, deployment, approved) -> {
            Verdicts verdicts = shift.verdictsOn(deployment);
            Map<Address, Head> heads = headsAs(seen, deployment);
            verdicts.checkApprovable(heads);
            List<Review> reviews = reviews(deployment, heads, approved);
            Map<Address, String> missing = verdicts.checkAllowed(heads);
            verdicts.give(Verdict.Decision.APPROVE, heads, "");
            for (Review review : reviews) {
                review.remember(approved);
            }
            deployment.tidy();
            return signedFor(heads, missing);
        });
    }

    Object reject(Picture picture, Request request) throws IOException, InterruptedException {
        Map<String, Object> seen = request.json();
        if (!(seen.getOrDefault("reason", "") instanceof String reason) || reason.length() > LONGEST_REASON) {
            throw new Refusal(400, "reason must be text of up to " + LONGEST_REASON + " characters");
        }
        return sit(picture, request, (shift, deployment, approved) -> {
            Verdicts verdicts = shift.verdictsOn(deployment);
            return signedFor(verdicts.reject(headsAs(seen, deployment), reason), Map.of());
        });
    }

    private static Object signedFor(Map<Address, Head> heads, Map<Address, String> missing) {
        return object(
                "agents", heads.keySet().stream().map(Address::toString).toList(),
                "stillNeeds",
                        missing.entrySet().stream()
                                .map(each -> each.getValue() + " on " + each.getKey())
                                .toList());
    }

    private static Map<Address, Head> headsAs(Map<String, Object> seen, Approvable deployment)
            throws IOException, InterruptedException {
        if (!(seen.get("revision") instanceof Integer revision)
                || !(seen.get("digests") instanceof Map<?, ?> digests)) {
            throw new Refusal(
                    400, "the body must have the revision and the digests, by agent, that the review has shown");
        }
        Map<Address, Head> heads = Verdicts.headsOf(deployment);
        Map<String, String> current = new HashMap<>();
        heads.forEach((agent, head) -> current.put(agent.toString(), head.digest()));
        if (!current.equals(digests)
                || heads.values().stream().anyMatch(head -> head.revision().number() != revision)) {
            throw new RefusedException(
                    "nothing was signed: the newest revision is not the one that you have seen; look at it again");
        }
        return heads;
    }

    private static List<Review> reviews(Approvable deployment, Map<Address, Head> heads, Path approved)
            throws IOException, InterruptedException {
        List<Review> reviews = new ArrayList<>();
        for (Map.Entry<Address, Head> head : heads.entrySet()) {
            reviews.add(Review.of(deployment, head.getKey(), head.getValue(), approved));
        }
        return reviews;
    }

    /** The lock comes before the errand, since `tutti approve` holds it for as long as it asks its user. */
    private Object sit(Picture picture, Request request, Sitting sitting) throws IOException, InterruptedException {
        String id = Views.statusIn(picture, request).id();
        Path approved = lookout.ask(
                shift -> shift.operator().approvalsOf(shift.deployment(id).id()));
        if (!bench.tryAcquire(TURN_WITHIN_SECONDS, TimeUnit.SECONDS)) {
            throw new Refusal(
                    503, "another review is under way, maybe by `tutti approve` on the server's machine; try again");
        }
        try {
            Closeable lock = Locks.on(approved.resolveSibling("lock"));
            try (lock) {
                return lookout.ask(shift -> sitting.hold(shift, shift.deployment(id), approved));
            }
        } finally {
            bench.release();
        }
    }
}
