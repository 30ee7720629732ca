package dev.tutti.client.policy;

import dev.tutti.client.RefusedException;
import dev.tutti.identity.Identity;
import dev.tutti.protocol.document.Demand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The policies in force, in the hands of the one who is about to sign. */
public record Policies(Rulebook rulebook, Identity signer, Gate.Origins origins) {
    /** The one who signs, asking for themselves. */
    public Question.Asker self() {
        Question.Asker self = asker(signer.person(), organisation());
        return new Question.Asker(self.person(), self.organisation(), signer.isLent(), self.teams());
    }

    public Question.Asker asker(String person, String of) {
        List<String> names = of.equals(organisation())
                ? List.of(person, person + "@" + of, "*@" + of)
                : List.of(person + "@" + of, "*@" + of);
        List<String> teams = rulebook.teams().entrySet().stream()
                .filter(team -> !Collections.disjoint(team.getValue(), names))
                .map(Map.Entry::getKey)
                .toList();
        return new Question.Asker(person, of, false, teams);
    }

    /** By name. */
    public Map<String, Resident> residentsOf(Scene scene) throws IOException, InterruptedException {
        Map<String, Resident.Origin> published = rulebook.readsOrigins() ? origins.in(scene) : Map.of();
        Map<String, Resident> residents = new LinkedHashMap<>();
        scene.own()
                .forEach(
                        name -> residents.put(name, new Resident(name, "", scene.traitsOf(name), published.get(name))));
        return residents;
    }

    /** An approval that could never be given, or that no agent would wait for, is a denial. */
    public List<Finding> judge(Question question) {
        Question.Asker asker = question.asker();
        List<String> authors = asker.organisation().equals(organisation()) ? List.of(asker.person()) : List.of();
        List<Finding> findings = new ArrayList<>(rulebook.judge(question));
        findings.replaceAll(finding -> {
            if (finding.effect() != Finding.Effect.APPROVAL) {
                return finding;
            } else if (question.agent().isEmpty() || question.agent().contains("@")) {
                return finding.denied("which only an agent of " + organisation() + " can wait for");
            }
            return demand(finding.team(), authors).canBeMet()
                    ? finding
                    : finding.denied("which has nobody else to give it");
        });
        return findings;
    }

    public List<Demand> enforce(Question question) throws RefusedException {
        return enforce(List.of(question));
    }

    /** Throws if any is denied, and else returns the approvals that they need. */
    public List<Demand> enforce(List<Question> questions) throws RefusedException {
        List<Finding> findings = questions.stream()
                .flatMap(each -> judge(each).stream())
                .distinct()
                .toList();
        Finding.enforce(findings);
        return Finding.teamsIn(findings).stream()
                .map(team -> demand(team, List.of()))
                .toList();
    }

    public Demand demand(String team, Collection<String> authors) {
        return new Demand(team, membersOf(team), List.copyOf(authors));
    }

    /** Those who can approve for it: the organisation's own people. */
    private List<String> membersOf(String team) {
        String own = "@" + organisation();
        return rulebook.teams().getOrDefault(team, List.of()).stream()
                .map(member -> member.endsWith(own) ? member.substring(0, member.indexOf('@')) : member)
                .filter(member -> !member.contains("@"))
                .distinct()
                .toList();
    }

    public String organisation() {
        return signer.organisation();
    }
}
