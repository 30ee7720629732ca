package dev.tutti.client.policy;

import java.util.List;
import java.util.Map;

/** An organisation's teams and rules, checked. Threads can share it. */
public interface Rulebook {
    /** Each team's members: {@code person}, {@code person@organisation} or {@code *@organisation}. */
    Map<String, List<String>> teams();

    /** Whether a rule reads {@link Resident#origin}, which takes some work to find. */
    boolean readsOrigins();

    /** What the rules that apply have to say, in their order. */
    List<Finding> judge(Question question);
}
