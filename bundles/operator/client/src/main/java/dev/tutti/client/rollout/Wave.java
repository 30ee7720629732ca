package dev.tutti.client.rollout;

import dev.tutti.client.rollout.Participant.Role;
import dev.tutti.planner.split.Pace;
import dev.tutti.protocol.document.Share;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Chooses the instances of a wave. No more than its size can start, however many come back meanwhile. */
final class Wave {
    /** Any more that are not ready count towards the size, so that a share stays small. */
    private static final int MOST_LEFT_OUT = 64;

    private Wave() {}

    /** Each agent or pattern has a canary of its own. */
    static Map<String, Share> next(Census pool, Pace pace) {
        Map<String, Integer> quotas = new HashMap<>();
        for (Census agent : pool.byPattern()) {
            int lacking = pace.canary().roundedUp(agent.base()) - agent.count(Role.HEALTHY);
            quotas.put(agent.members().get(0).pattern(), lacking > 0 ? lacking : Integer.MAX_VALUE);
        }
        return of(pool, new Budget(pool, pace).nextWave(), quotas);
    }

    /** Those whose window is closed are taken only if none is open, so that they start with no operator there. */
    static Map<String, Share> of(Census census, int size, Map<String, Integer> quotas) {
        Role wanted = census.count(Role.READY) > 0 ? Role.READY : Role.CLOSED;
        Map<String, Share> shares = new TreeMap<>();
        Map<String, List<Long>> leftOut = new HashMap<>();
        Map<String, Integer> taken = new HashMap<>();
        int left = size;
        for (Census.Member member : census.members()) {
            String agent = member.agent();
            long place = member.participant().place();
            Share share = shares.get(agent);
            List<Long> except = leftOut.computeIfAbsent(agent, any -> new ArrayList<>());
            if (left == 0
                    || member.role().hasBegun()
                    || taken.getOrDefault(member.pattern(), 0) >= quotas.getOrDefault(member.pattern(), size)
                    || (member.role() != wanted && share == null)) {
                continue;
            }
            if (member.role() != wanted && except.size() < MOST_LEFT_OUT) {
                except.add(place);
            } else {
                shares.put(agent, new Share(share == null ? place : share.from(), place, except));
                taken.merge(member.pattern(), 1, Integer::sum);
                left--;
            }
        }
        return shares;
    }
}
