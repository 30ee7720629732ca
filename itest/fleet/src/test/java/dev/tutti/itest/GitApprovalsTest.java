package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Home;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.planner.unit.Lineage;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Copies;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Revision;
import dev.tutti.storage.Json;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What an owner gets past the server of the organisation "other", and past its agent c, with the right subgraph. */
class GitApprovalsTest extends GitTest {
    private static final Address AGENT = Address.parse("c@other");

    private Holder owner;
    private Head genuine;
    private int revision;

    @Test
    void neitherServerNorAgentLetsAnOwnerRemakeSkipOrForceWhatNoCommitAsksFor() throws Exception {
        withNode("web", "c@other");
        String first = commitSetting("one");
        try (Served host = polling(FLEET.home(), git.bare, "--as", "other");
                var holder = new Holder(FLEET, new Home(FLEET.home()).folderOf("dev"))) {
            owner = holder;
            owner.connect();
            publish(first, "one");
            awaitEvents("web create v1", "web configure one", "web start");

            String second = listing("inputs: {setting: two}").sh("git commit -qam Two; git rev-parse HEAD");
            genuine = publish(second, "two").details().heads().get(AGENT.toString());
            revision = genuine.revision().number();
            assertThat(whyLeft(host, revision)).contains("is not on the branch");
            FLEET.tutti("reject", app.id + "@dev", "--as", "other").ok();
            git.push("true");
            Await.until(() -> assertThat(whyLeft(host, revision)).contains("has rejected it"));

            Lineage honest = Json.read(Lineage.class, genuine.lineage().getBytes(UTF_8));
            Lineage remaking = Lineage.of("again", Map.of());
            Lineage skipping = honest.withFingerprints(Map.of("due", "done"));

            // A person approves the genuine copy, while the agent is sent other heads with its digest.
            tellAgent(remaking);
            FLEET.tutti("approve", app.id + "@dev", "--as", "other", "--yes").ok();
            awaitPolls(host);
            tellAgent(skipping);
            awaitPolls(host);
            assertThat(app.events()).isEmpty();
            tellAgent(Lineage.of(honest.birth(), Map.of("elsewhere", "elsewhere#9")));
            awaitChange("web", "one", "two");

            assertThat(tellServer(host, remaking, Head.Urgency.NONE)).contains("would delete nodes on c");
            assertThat(tellServer(host, skipping, Head.Urgency.NONE)).contains("take steps for done");
            assertThat(tellServer(host, honest, new Head.Urgency(false, true, genuine.peers())))
                    .contains("pass over failures");

            String unowned = git.manifest("deployments: {%s: {model: the model}}".formatted(app.id))
                    .commit("Name no owner");
            assertThat(await(host, unowned, "refused")).contains("there is " + app.id + "@dev already");
            assertThat(app.events()).isEmpty();
        }
    }

    private void tellAgent(Lineage lineage) throws Exception {
        Head head = next(lineage, Head.Urgency.NONE);
        send(AGENT, head, head);
    }

    private String tellServer(Served host, Lineage lineage, Head.Urgency urgency) throws Exception {
        Head head = next(lineage, urgency);
        send(AGENT.operators(), head, new Copies(Map.of(AGENT.name(), head)));
        return whyLeft(host, revision);
    }

    private Head next(Lineage lineage, Head.Urgency urgency) {
        return new Head(
                new Revision(++revision, "00000000"),
                genuine.revision(),
                genuine.subgraph(),
                genuine.salt(),
                new String(Json.write(lineage), UTF_8),
                genuine.peers(),
                genuine.author(),
                genuine.commit(),
                urgency);
    }

    private void send(Address to, Head head, Record document) throws Exception {
        String key = head.revision().key(new DeploymentId(app.id, "dev"));
        owner.publish(
                owner.sign(new Topic(to, Instance.ALL, owner.self(), Topic.Kind.HEAD, key), Stamp.NONE, document));
    }
}
