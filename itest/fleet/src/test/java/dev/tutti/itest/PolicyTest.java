package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The policies of dev, on each path to its signature. Its first person is called 1. */
class PolicyTest extends PartnersTest {
    private static final String TEAMS =
            "teams: {data: [approver], pair: [approver, bystander], all: [\"*@dev\"], guests: [\"*@other\"]}\nrules:\n";

    @TempDir
    static Path homes;

    @BeforeEach
    void addNode() {
        app.node("db", "a");
    }

    private void enact(String rules) throws IOException {
        fleet.tutti("policy", "set", Files.writeString(folder.resolve("policies.yaml"), TEAMS + rules.indent(2)))
                .ok();
    }

    /** Someone of dev on a machine of their own, who joins when first needed. */
    private Command.Result as(String person, Object... arguments) {
        Path invitation = homes.resolve(person + ".json");
        if (!Files.exists(invitation)) {
            fleet.tutti("org", "add", person, "--role", "deploy,approve", "--out", invitation)
                    .ok();
            Command.tutti(homes.resolve(person), "org", "join", invitation)
                    .result()
                    .ok();
        }
        return Command.tutti(homes.resolve(person), arguments).result();
    }

    private void awaitTeam(Object... status) {
        Await.until(() -> assertThat(fleet.tutti(status).ok().out()).contains("awaiting-approval", "the team data"));
    }

    @Test
    void aBrokerThatHasLostThePoliciesStopsAllSigningUntilTheyAreBack() throws IOException {
        enact("small: {when: \"node.properties.setting == 'large'\", deny: that is too large}");
        app.node("db", "a", "properties: {setting: large}");
        assertThat(app.plan("--json").exits(1).json().get("policies").column("node", "effect"))
                .isEqualTo(Map.of("db", "deny"));
        as("newcomer", "agents").ok();
        fleet.dev("stop", "broker");
        fleet.wipeBroker();
        assertThat(as("newcomer", "deploy", app.save(), "--name", app.id)
                        .exits(1)
                        .err())
                .contains("neither here nor on the broker");
        assertThat(fleet.tutti("policy", "show").ok().out()).contains("that is too large");
        assertThat(as("newcomer", "deploy", app.save(), "--name", app.id)
                        .exits(1)
                        .err())
                .contains("db on a: denied (rule small): that is too large");
        assertThat(app.events()).isEmpty();
    }

    @Test
    @Tag("slow")
    void everyCommandThatSignsIsHeldToThemAlsoWithALentCredential() throws IOException {
        fleet.tutti("policy", "clear").ok();
        app.deploy().ok();
        app.node("db", "a", "properties: {setting: s2}").deploy().ok();
        enact("frozen: {when: \"agent == 'a'\", deny: a is frozen}");
        Path settings = Files.writeString(folder.resolve("agent.yaml"), "four_eyes: true\n");
        fleet.tutti("org", "lend", "--deployment", app.id, "--out", folder.resolve("ci.json"))
                .ok();
        Command.tutti(folder.resolve("ci"), "org", "join", folder.resolve("ci.json"))
                .result()
                .ok();
        Path plugin = Command.CHECKOUT.resolve("operation-plugins/shell/target");
        Path jar = Disk.list(plugin).stream()
                .filter(file -> file.toString().endsWith("SNAPSHOT.jar"))
                .findFirst()
                .orElseThrow();
        app.forgetEvents();
        assertThat(List.of(
                        app.run("retry"),
                        app.run("rollback"),
                        app.run("undeploy", "--yes"),
                        app.run("invoke", "db", "Standard.stop"),
                        fleet.tutti("shell", "a", "-c", "lb"),
                        fleet.tutti("plugin", "install", jar, "--to", "a"),
                        fleet.tutti("agent", "configure", "a", "--settings", settings),
                        fleet.tutti("allow", "1@other", "--on", "a"),
                        Command.tutti(folder.resolve("ci"), "undeploy", app.id, "--yes")
                                .result()))
                .allSatisfy(result -> assertThat(result.exits(1).err()).contains("a is frozen"));
        assertThat(app.events()).isEmpty();
        app.run("logs").ok();
        fleet.tutti("policy", "clear").ok();
        app.run("undeploy", "--yes").ok();
    }

    @Test
    @Tag("slow")
    void anAgentWaitsForTheTeamWhateverOthersSignOrDeployMeanwhile() throws IOException {
        enact("new: {when: \"node.change == 'added' || action == 'invoke'\", approval: data}");
        assertThat(app.plan().ok().out()).contains("db on a: needs approval by the team data");
        app.deploy("--no-wait").ok();
        // No rule demands anything of this revision, in which the node is no longer new.
        app.run("retry", "--no-wait").ok();
        assertThat(as("bystander", "approve", app.id, "--yes").ok().err())
                .contains("also ask for approval by the team data");
        awaitTeam("status", app.id);
        assertThat(app.events()).isEmpty();
        as("approver", "approve", app.id, "--yes").ok();
        app.run("wait").ok();

        as("bystander", "allow", "1", "--on", "a").ok();
        Command.Result refused = app.run("invoke", "db", "Standard.stop").exits(1);
        assertThat(refused.out() + refused.err()).contains("approval by the team data");
        as("approver", "allow", "1", "--on", "a").ok();
        app.run("invoke", "db", "Standard.stop").ok();

        assertThat(app.node("web", "c@other").deploy().exits(1).err()).contains("only an agent of dev can wait for");
    }

    @Test
    @Tag("slow")
    void aWaitingRevisionNeitherDisguisesWhatRunsNorLeavesATeamUnableToApprove() throws IOException {
        enact("""
                live: {when: "action == 'invoke' && node.properties.setting == 'live'", deny: it is live}
                changes: {when: "node.change == 'changed'", approval: pair}
                seen: {when: "node.change == 'changed'", approval: all}
                """);
        app.node("db", "a", "properties: {setting: live}").deploy().ok();
        for (String member : List.of("approver", "bystander")) {
            app.node("db", "a", "properties: {setting: " + member + "}");
            as(member, "deploy", app.save(), "--name", app.id, "--no-wait").ok();
        }
        assertThat(app.run("invoke", "db", "Standard.stop").exits(1).err()).contains("it is live");
        as("approver", "approve", app.id, "--yes").ok();
        Await.until(() -> assertThat(app.run("status").out()).contains("waiting for approval by the team all:"));
        fleet.tutti("approve", app.id, "--yes").ok();
        app.run("wait").ok();
        app.run("invoke", "db", "Standard.stop").ok();
    }

    @Test
    @Tag("slow")
    void anotherOrganisationOrdersPublishedTypesAndNothingElse() throws IOException {
        enact("""
                published: {when: "'guests' in asker.teams && !node.published", deny: only what is published}
                review: {when: "'guests' in asker.teams && node.version != ''", approval: data}
                """);
        Path profile = quotaProfile("quota@dev:1.0");
        Path order = orderOf("quota@dev:1.0");
        fleet.tutti("catalogue", "publish", profile).ok();
        assertThat(fleet.tutti("validate", order, "--as", "other").exits(1).err())
                .contains("order.yaml:2:20", "not published to other");
        fleet.tutti("catalogue", "publish", profile, "--to", "other").ok();
        fleet.dev("stop", "broker");
        fleet.wipeBroker();
        fleet.tutti("org", "publish").ok();
        assertThat(fleet.tutti("catalogue", "list", "--as", "other").ok().out())
                .containsPattern("quota@dev:1.0 +\\[Quota]");

        app.node("db", "a@dev").deploy("--as", "other", "--no-wait").ok();
        assertThat(fleet.tutti("approve", app.id + "@other", "--yes").exits(1).err())
                .contains("only what is published");

        fleet.tutti("deploy", order, "--name", "order", "--agent", "a@dev", "--as", "other", "--no-wait")
                .ok();
        fleet.tutti("approve", "order@other", "--yes").ok();
        awaitTeam("status", "order", "--as", "other");
        as("approver", "approve", "order@other", "--yes").ok();
        fleet.tutti("wait", "order", "--as", "other").ok();
        assertThat(fleet.tutti("status", "order", "--as", "other").ok().out())
                .containsPattern("shown.size +a/1@dev +5 +3 +differs")
                .containsPattern("hidden.size +a/1@dev +5 +\\(not visible\\)");
        assertThat(fleet.tutti("status", "order@other").ok().out())
                .containsPattern("hidden.size +a/1@dev +5 +3 +differs");
        assertThat(fleet.tutti("audit").out()).containsPattern("publish quota@dev:1.0.* to dev, other");
    }

    @Test
    @Tag("slow")
    void twoServersReadTheSamePublishedTypesAndNeitherGetsPastARuleOrATeam() throws IOException {
        enact("""
      small: {when: "has(node.properties.size) && node.properties.size > 5", deny: that is too large}
      review: {when: "node.profile == 'disk@dev'", approval: data}
      """);
        fleet.tutti("catalogue", "publish", quotaProfile("disk@dev:1.0"), "--to", "other")
                .ok();
        orderOf("disk@dev:1.0");
        Files.writeString(
                folder.resolve("tutti.yaml"), "deployments: {disks@other: {model: order.yaml, agent: a@dev}}\n");
        git("init -q -b main && git add order.yaml tutti.yaml && git commit -qm Order");
        as("approver", "agents").ok();
        String url = folder.toUri().toString();
        try (var owner = new Served(fleet, "--as", "other", "--git", url, "--interval", 1);
                var host = new Served(homes.resolve("approver"), "--git", url, "--interval", 1)) {
            Await.until(() -> assertThat(host.log()).as(owner.log()).contains("disks@other: approved revision 1"));
            awaitTeam("status", "disks", "--as", "other");
            // The server has a member's credentials, and this is no member.
            fleet.tutti("approve", "disks@other", "--yes").ok();
            fleet.tutti("wait", "disks", "--as", "other", "--timeout", 3).exits(3);
            as("approver", "approve", "disks@other", "--yes").ok();
            fleet.tutti("wait", "disks", "--as", "other").ok();

            Files.writeString(
                    folder.resolve("large.yaml"),
                    Files.readString(folder.resolve("order.yaml"))
                            .replace("5", "6")
                            .replace("[other]", "[dev]"));
            Files.writeString(
                    folder.resolve("tutti.yaml"),
                    "deployments: {large@dev: {model: large.yaml, agent: a}, disks@other: {model: order.yaml, agent: a@dev}}\n");
            git("add large.yaml && git commit -qam Grow");
            Await.until(() -> assertThat(host.log()).contains("is refused", "that is too large"));
        }
    }

    @Test
    @Tag("slow")
    void aPublishedPlaybookRunsWithTheRolesOfItsProfile() throws IOException {
        enact("orders: {when: \"!node.published && action == 'deploy'\", deny: only what is published}");
        Path profile = quotaProfile("played@dev:1.0");
        Path entry = profile.resolve("profile.yaml");
        Files.writeString(entry, Files.readString(entry).replace("grant.sh", "plays/grant.yaml"));
        assertThat(fleet.tutti("catalogue", "publish", profile).exits(1).err())
                .contains("profile.yaml:10:", "'plays/grant.yaml' does not exist");
        Files.writeString(
                Files.createDirectories(profile.resolve("plays")).resolve("grant.yaml"),
                "[{hosts: all, gather_facts: false, roles: [grant]}]");
        Files.writeString(
                Files.createDirectories(profile.resolve("roles/grant/tasks")).resolve("main.yml"),
                "- set_stats: {data: {GRANTED: 4}}");
        fleet.tutti("catalogue", "publish", profile).ok();
        fleet.tutti("deploy", orderOf("played@dev:1.0"), "--name", "played", "--agent", "a")
                .ok();
        assertThat(fleet.tutti("status", "played").ok().out()).containsPattern("shown.size +a/1@dev +5 +4 +differs");
    }

    private void git(String line) {
        String author = "GIT_AUTHOR_NAME=deployer GIT_COMMITTER_NAME=deployer EMAIL=deployer@example.org";
        new Command(folder, List.of("sh", "-c", "export " + author + "; git " + line))
                .result()
                .ok();
    }

    private Path quotaProfile(String name) throws IOException {
        Path profile = Files.createDirectories(folder.resolve("quota"));
        Files.writeString(profile.resolve("grant.sh"), "echo GRANTED=3 >> \"$TUTTI_OUTPUTS\" # " + name);
        Files.writeString(profile.resolve("profile.yaml"), """
                tosca_definitions_version: tosca_2_0
                profile: %s
                imports: [profile: "dev.tutti:1.0"]
                node_types:
                  Quota:
                    derived_from: tosca.nodes.Root
                    properties: {size: {type: integer}}
                    attributes: {size: {type: integer}}
                    interfaces:
                      Standard: {operations: {create: {implementation: grant.sh, outputs: {GRANTED: [SELF, size]}}}}
                """.formatted(name));
        return profile;
    }

    private Path orderOf(String name) throws IOException {
        return Files.writeString(folder.resolve("order.yaml"), """
                tosca_definitions_version: tosca_2_0
                imports: [profile: "%s"]
                service_template:
                  node_templates:
                    shown: {type: Quota, properties: {size: 5}}
                    hidden: {type: Quota, properties: {size: 5}}
                  policies:
                    - show: {type: tutti.policies.Visibility, targets: [shown], properties: {values: [size], to: [other]}}
                """.formatted(name));
    }
}
