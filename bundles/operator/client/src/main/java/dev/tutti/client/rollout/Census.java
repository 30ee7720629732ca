package dev.tutti.client.rollout;

import dev.tutti.client.rollout.Participant.Role;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Some participants, in the order in which they take their turns, each with its role. */
record Census(List<Member> members) {
    private static final int MOST_NAMED = 3;

    record Member(Participant participant, Role role) {
        String agent() {
            return participant.agent();
        }

        String pattern() {
            return participant.pattern();
        }
    }

    Census where(Predicate<Member> which) {
        return new Census(members.stream().filter(which).toList());
    }

    Census that(Role... roles) {
        List<Role> wanted = List.of(roles);
        return where(member -> wanted.contains(member.role()));
    }

    Census of(List<String> agents) {
        return where(member -> agents.contains(member.agent()));
    }

    List<Census> byAgent() {
        return by(Member::agent);
    }

    /** Those that run the same nodes: an agent's replicas, or all agents of a pattern. */
    List<Census> byPattern() {
        return by(Member::pattern);
    }

    private List<Census> by(Function<Member, String> key) {
        return members.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList())).values().stream()
                .map(Census::new)
                .toList();
    }

    int size() {
        return members.size();
    }

    int count(Role... roles) {
        return that(roles).size();
    }

    boolean any(Predicate<Participant> which) {
        return members.stream().map(Member::participant).anyMatch(which);
    }

    /** Those that stand by are no part of a percentage. */
    int base() {
        return size() - count(Role.ASIDE);
    }

    String names() {
        return members.stream()
                        .limit(MOST_NAMED)
                        .map(member -> member.participant().status().name())
                        .collect(Collectors.joining(", "))
                + (size() > MOST_NAMED ? " and " + (size() - MOST_NAMED) + " more" : "");
    }
}
