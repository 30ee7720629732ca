package dev.tutti.governance.policy;

import dev.tutti.client.policy.Finding;
import dev.tutti.client.policy.Question;
import dev.tutti.client.policy.Rulebook;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Goes through the rules in order, until one allows or denies. Approvals add up on the way. */
record Rules(Map<String, List<String>> teams, List<Rule> rules) implements Rulebook {
    private static final Pattern ORIGIN = Pattern.compile("\\b(published|profile|version)\\b");

    /** {@code team} is nothing, unless it demands an approval. */
    record Rule(String name, Condition when, Finding.Effect effect, String team, String reason) {
        /** One that cannot be decided lets nothing through: it does not allow, and it does deny or demand. */
        Optional<String> reasonFor(Question question) {
            try {
                return when.holdsFor(question) ? Optional.of(reason) : Optional.empty();
            } catch (Condition.UndecidedException e) {
                String doubt = "it applies since it cannot be decided: " + e.getMessage();
                return effect == Finding.Effect.ALLOW
                        ? Optional.empty()
                        : Optional.of(reason.isEmpty() ? doubt : reason + "; " + doubt);
            }
        }
    }

    @Override
    public boolean readsOrigins() {
        return rules.stream()
                .anyMatch(rule -> ORIGIN.matcher(rule.when().source()).find());
    }

    @Override
    public List<Finding> judge(Question question) {
        List<Finding> findings = new ArrayList<>();
        for (Rule rule : rules) {
            Optional<String> reason = rule.reasonFor(question);
            if (reason.isPresent()) {
                findings.add(new Finding(
                        question.agent(),
                        question.node().name(),
                        rule.name(),
                        rule.effect(),
                        rule.team(),
                        reason.get()));
                if (rule.effect() != Finding.Effect.APPROVAL) {
                    break;
                }
            }
        }
        return findings;
    }
}
