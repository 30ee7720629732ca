package dev.tutti.governance.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.client.policy.Finding;
import dev.tutti.client.policy.Question;
import dev.tutti.client.policy.Resident;
import dev.tutti.client.policy.Rulebook;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Position;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyFileTest {
    private static final Expression LATER = new Reference.Read(
            new Slot(Slot.Owner.NODE, "db", "", true, "address"), List.of(), new Position("model", 1, 1));
    private static final Resident NODE = new Resident(
            "web",
            "added",
            new Resident.Traits(
                    Type.of("shop:Web", "tosca.nodes.Root"),
                    Map.of(
                            "port", new Value.Whole(80),
                            "tags", Value.fromJson("[\"a\", null]"),
                            "many", Value.fromJson("[" + "0,".repeat(200) + "0]"),
                            "host", LATER,
                            "hosts", Expression.list(List.of(LATER)),
                            "environment", Expression.map(Map.of("URL", LATER, "MODE", new Value.Text("safe")))),
                    Map.of("db", List.of(new Resident.Target("db", Type.of("Db"), Map.of("host", LATER))))),
            new Resident.Origin("shop@dev", "1.2", true));

    private static Rulebook read(String text) throws IOException, InvalidModelException {
        return new PolicyFile().read("p.yaml", text);
    }

    private static List<Finding> judge(String rules, Resident node) throws IOException, InvalidModelException {
        var asker = new Question.Asker("deployer", "dev", false, List.of("web"));
        return read("teams: {web: [deployer], data: [approver]}\nrules:\n" + rules.indent(2))
                .judge(new Question(asker, Question.Deed.of("deploy", "rollback"), "shop", "a", node));
    }

    private static List<Finding> judge(String when, String effect) throws IOException, InvalidModelException {
        return judge("r:\n  when: >\n    " + when + "\n  " + effect, NODE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "asker.person == 'deployer' && asker.organisation == 'dev' && 'web' in asker.teams && !asker.lent",
                "action == 'deploy' && command == 'rollback' && deployment == 'shop' && agent == 'a'",
                "node.type == 'Web' && 'tosca.nodes.Root' in node.types && node.change == 'added'",
                "node.published && node.profile == 'shop@dev' && node.version == '1.2'",
                "node.properties.port < 80.5 && node.properties.tags[1] == null && !has(node.properties.size)",
                "has(node.properties.host) && node.properties.environment.MODE == 'safe'",
                "node.requirements.db[0].type == 'Db' && request.inputs.size() == 0",
                "node.properties.host == 'x' || node.properties.port == 80"
            })
    void aRuleSeesWhoAsksForWhatAndWhere(String when) throws Exception {
        assertThat(judge(when, "allow: true")).hasSize(1);
        assertThat(judge("!(" + when + ")", "deny: no")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "node.properties.host == 'forbidden'",
                "node.properties['host'] != 'allowed'",
                "has(node.properties.host) && node.properties.host == 'forbidden'",
                "'forbidden' in node.properties.hosts",
                "node.properties.environment.exists(name, node.properties.environment[name] == 'forbidden')",
                "node.properties.environment == {'URL': 'x', 'MODE': 'safe'}",
                "node.requirements.db.exists(db, db.properties.host == 'forbidden')",
                "node.properties.missing == 1",
                "node.properties.port / 0 == 1",
                "node.properties.port",
                "node.properties.many.exists(a, node.properties.many.exists(b, a != b))"
            })
    void aRuleThatCannotBeDecidedLetsNothingThrough(String when) throws Exception {
        assertThat(judge(when, "allow: true")).isEmpty();
        assertThat(judge(when, "deny: no")).singleElement().asString().contains("denied", "cannot be decided");
        assertThat(judge(when, "approval: data")).singleElement().asString().contains("approval by the team data");
    }

    @Test
    void aNodeWithNoRecordIsOfNoKnownType() throws Exception {
        assertThat(judge("r: {when: \"node.type == 'Db'\", deny: no}", Resident.unrecorded("db")))
                .singleElement()
                .asString()
                .contains("no record");
    }

    @Test
    void aRuleAboutANodesValuesLeavesAloneWhatConcernsNoNode() throws Exception {
        assertThat(judge("""
                        low: {when: node.properties.port < 1024, deny: no}
                        owned: {when: "!has(node.properties.owner)", deny: no}
                        linked: {when: "agent == 'a' && node.requirements.db.size() > 0", approval: data}
                        open: {when: "!has(node.properties.port)", allow: true}
                        either: {when: "node.properties.port < 1024 || agent == 'a'", approval: data}
                        orders: {when: "!node.published", deny: no}
                        """, Resident.NONE)).extracting(Finding::rule).containsExactly("either", "orders");
    }

    @Test
    void aRuleThatFailsOnAMissingPropertySaysHowToMendIt() throws Exception {
        assertThat(judge("node.properties.size > 1", "deny: no"))
                .singleElement()
                .asString()
                .contains("no 'size'", "has(...)");
    }

    @Test
    void approvalsAddUpUntilARuleAllowsOrDenies() throws Exception {
        assertThat(judge("""
                        one: {when: true, approval: data}
                        two: {when: false, deny: no}
                        three: {when: true, approval: web}
                        four: {when: true, allow: true}
                        five: {when: true, deny: no}
                        """, NODE)).extracting(Finding::rule).containsExactly("one", "three", "four");
    }

    @Test
    void everyMistakeIsFoundWithItsLineAndColumn() {
        assertThatThrownBy(() -> read("""
                        teams:
                          web: [two words]
                        rules:
                          a:
                            when: >
                              agent == 'a'
                              && node.tipe == 'Db'
                            deny: no
                          b: {when: "agent == 1", approval: wbe}
                          c: {when: "'wbe' in asker.teams", deny: true}
                          d: {when: "agent.matches('(')"}
                          e: {when: agent, allow: false, why: so}
                        """))
                .hasMessageContainingAll(
                        "p.yaml:2:9: 'two words' is not a valid person name",
                        "p.yaml:7:10: there is no variable node.tipe",
                        "p.yaml:9:20: found no matching overload",
                        "p.yaml:9:37: unknown team wbe",
                        "p.yaml:10:15: there is no team wbe",
                        "p.yaml:10:43: give the reason",
                        "p.yaml:11:28: Regex validation failed",
                        "p.yaml:11:3: the rule d needs just one of",
                        "p.yaml:12:13: expected type 'bool'",
                        "to forbid something",
                        "unknown key why");
        assertThatThrownBy(() -> read("")).hasMessageContaining("there are no rules");
    }
}
