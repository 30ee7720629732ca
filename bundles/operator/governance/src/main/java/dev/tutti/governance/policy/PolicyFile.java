package dev.tutti.governance.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.policy.Finding;
import dev.tutti.client.policy.Rulebook;
import dev.tutti.client.policy.RulebookReader;
import dev.tutti.identity.Names;
import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads teams and rules, and finds all that is wrong with them in one run. */
public final class PolicyFile implements RulebookReader {
    private static final List<String> EFFECTS = List.of("allow", "deny", "approval");

    /** A misspelt team would never match, and nothing else would tell. */
    private static final Pattern TEAM = Pattern.compile("[\"']([^\"']*)[\"']\\s+in\\s+asker\\.teams\\b");

    @Override
    public Rulebook read(String name, String text) throws IOException, InvalidModelException {
        return Yaml.read(name, new ByteArrayInputStream(text.getBytes(UTF_8)), file -> {
            file.allowOnly(List.of("teams", "rules"));
            Map<String, List<String>> teams = new TreeMap<>();
            file.get("teams").entries().forEach(team -> teams.put(nameOf("team", team), membersOf(team)));
            if (file.get("rules").entries().isEmpty()) {
                file.get("rules").problem("there are no rules; add one, or end all policies with `tutti policy clear`");
            }
            List<Rules.Rule> rules = file.get("rules").entries().stream()
                    .flatMap(rule -> Stream.ofNullable(rule(rule, teams, text)))
                    .toList();
            return new Rules(teams, rules);
        });
    }

    private static String nameOf(String what, Yaml entry) {
        check(what, entry.name(), entry.key());
        return entry.name();
    }

    private static void check(String what, String name, Yaml at) {
        try {
            Names.check(what, name);
        } catch (IllegalArgumentException e) {
            at.problem(String.valueOf(e.getMessage()));
        }
    }

    private static List<String> membersOf(Yaml team) {
        List<String> members = new ArrayList<>();
        for (Yaml item : team.items()) {
            item.text().ifPresent(member -> {
                String[] parts = member.split("@", 2);
                if (!member.startsWith("*@")) {
                    check("person", parts[0], item);
                }
                if (parts.length > 1) {
                    check("organisation", parts[1], item);
                }
                members.add(member);
            });
        }
        return members;
    }

    private static Rules.@Nullable Rule rule(Yaml rule, Map<String, List<String>> teams, String text) {
        String name = nameOf("rule", rule);
        rule.allowOnly(List.of("when", "allow", "deny", "approval", "reason"));
        Condition when = condition(rule.get("when"), teams.keySet(), text);
        List<String> effects =
                EFFECTS.stream().filter(key -> rule.get(key).exists()).toList();
        if (effects.size() != 1) {
            rule.key()
                    .problem("the rule " + name
                            + " needs just one of 'allow: true', 'deny: REASON' and 'approval: TEAM'");
            return null;
        }
        Yaml given = rule.get(effects.get(0));
        var effect = Finding.Effect.valueOf(given.name().toUpperCase(Locale.ROOT));
        String reason = rule.get("reason").text().orElse("");
        String team = "";
        switch (effect) {
            case ALLOW -> {
                if (!given.flag(true)) {
                    given.problem("to forbid something, write 'deny: REASON'");
                }
            }
            case DENY -> {
                if (rule.get("reason").exists() || given.text().orElse("").matches("(?i)true|false|\\s+")) {
                    given.problem("give the reason here, as in 'deny: only the platform team may do that'");
                }
                reason = given.text().orElse("");
            }
            case APPROVAL -> team = given.oneOf("team", teams.keySet()).orElse("");
        }
        return when == null
                ? null
                : new Rules.Rule(name, when, effect, team, reason.strip().replaceAll("\\s+", " "));
    }

    private static @Nullable Condition condition(Yaml when, Set<String> teams, String text) {
        if (!when.exists()) {
            when.problem("this rule does not say when it applies; add 'when', which is true for always");
        }
        String source = when.text().orElse(null);
        if (source == null) {
            return null;
        }
        Condition.Mistakes mistakes = (offset, message) -> when.problemWithin(text, offset, message);
        TEAM.matcher(source)
                .results()
                .filter(named -> !teams.contains(named.group(1)))
                .forEach(named -> mistakes.add(
                        named.start(1),
                        "there is no team " + named.group(1) + "; add it under 'teams', which has " + teams));
        return Condition.compile(source, mistakes);
    }
}
