package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard in Chromium, and the API under it, on a fleet of two organisations. */
@Tag("fleet")
class DashboardTest {
    private static final String HOSTILE = "<img src=x onerror=alert(1)>";
    private static final String FOCUSED = "document.activeElement.dataset.node";

    private static LocalFleet fleet;
    private static Served server;
    private static Browser browser;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        fleet = new LocalFleet("a,b@other");
        server = new Served(fleet).live();
        browser = new Browser(fleet.home());
    }

    @AfterAll
    static void stop() {
        LocalFleet last = fleet;
        Served second = server;
        try (last;
                second) {
            if (browser != null) {
                browser.close();
            }
        }
    }

    private static void signIn() {
        browser.open(server.url + "#token=" + server.token);
        browser.awaitText("#link", "dev", "live");
    }

    private static void visit(String page) {
        browser.open(server.url + "#/" + page);
    }

    @Test
    void aDeploymentIsFollowedLiveByKeyboardAndItsTextStaysText() throws IOException {
        signIn();
        assertThat(browser.value("location.href")).doesNotContain(server.token);
        App app = new App(fleet, folder)
                .node("db", "a", "properties: {image: {get_input: image}, account: {token: {get_input: password}}}")
                .node(HOSTILE, "a", "requirements: [peer: db]")
                .with("inputs:\n  image: {type: string, default: v1}\n  password: {type: string}")
                .set("db.start.hang");
        app.deploy("--no-wait", "--input", "password=first-password").ok();

        browser.click("a[href$='" + app.id + "']");
        browser.awaitText(".frame-title", "a@dev", "online");
        browser.awaitText(".node.busy", "db", "starting");
        browser.type("/db" + Browser.ENTER);
        assertThat(browser.value(FOCUSED)).isEqualTo("db");
        assertThat(browser.value("getComputedStyle(document.activeElement.querySelector('.ring')).stroke"))
                .isNotEqualTo("none");
        browser.type(Browser.LEFT + Browser.ENTER);
        browser.awaitText(".inspector", HOSTILE, "Waiting for", "db");

        app.clear("db.start.hang");
        browser.awaitText(".title", "deployed");
        browser.awaitText(".inspector .output", HOSTILE + " runs start");
        browser.awaitText(".inspector .values", "address", HOSTILE + ":1", "image", "\"v1\"");
        assertThat(browser.value("document.querySelectorAll('main img').length"))
                .isEqualTo("0");
        browser.type(Browser.ESCAPE);
        assertThat(browser.value(FOCUSED)).isEqualTo(HOSTILE);
        browser.type(Browser.RIGHT + Browser.ENTER);
        browser.awaitText(".inspector .values", "account", "(hidden)");

        app.set("db.create.fail")
                .deploy("--no-wait", "--input", "image=v2", "--input", "password=second-password")
                .ok();
        browser.awaitText(".inspector", "create failed", "db cannot create");
        visit("deployments/" + app.id + "/nodes");
        browser.awaitText("tbody", HOSTILE, "a@dev");
        browser.click("a[href$='history']");
        browser.awaitText("ins", "\"v2\"", "(hidden)");
        browser.awaitText(".line.added", "v2");
        assertThat(browser.text("main")).doesNotContain("first-password", "second-password");
        browser.click("[data-key='revision 1']");
        browser.awaitText(".file summary", "step.sh");
        assertThat(browser.text("main")).contains(HOSTILE).doesNotContain("first-password");

        visit("fleet");
        browser.awaitText("tbody", "a@dev", "online");
        browser.type("/(online=false");
        browser.awaitText(".notice.bad", "not an LDAP filter");
        browser.type(")");
        browser.awaitText(".empty", "No instances match");

        String ground = "getComputedStyle(document.body).backgroundColor";
        browser.prefer("light");
        String light = browser.value(ground);
        browser.prefer("dark");
        assertThat(browser.value(ground)).isNotEqualTo(light);
        browser.click("[aria-label='Light or dark']");
        assertThat(browser.value(ground)).isEqualTo(light);
        assertThat(
                        browser.value(
                                "performance.getEntriesByType('resource').every(each => each.name.startsWith(location.origin))"))
                .isEqualTo("true");
        assertThat(browser.complaints()).isEmpty();

        browser.click("[aria-label='Sign out']");
        browser.type("a-guess" + Browser.ENTER);
        browser.awaitText(".sign-in label", "has to be this server's");
        browser.type(server.token + Browser.TAB + Browser.ENTER);
        browser.awaitText("h1", "Fleet");
    }

    @Test
    void aPlacementShowsWhoHoldsTheWorkAtWhatPriceAndWhyItFallsShort() throws IOException {
        signIn();
        Path model = Files.writeString(folder.resolve("boxes.yaml"), """
                tosca_definitions_version: tosca_simple_yaml_1_3
                topology_template:
                  node_templates: {box: {type: Compute}}
                  groups:
                    boxes: {type: AgentGroupDefinition, members: [box], properties: {agent: a, count: 2}}
                """);
        fleet.tutti("deploy", model, "--name", "boxes", "--no-wait").ok();

        visit("deployments/boxes");
        browser.click("a[href$='placement']");

        browser.awaitText("tbody", "a/1", "holds", "fullness");
        browser.awaitText("main section", "boxes on a@dev", "Coordinator a/1, term 1", "only 1 of 2 holders");
        assertThat(browser.complaints()).isEmpty();
        fleet.tutti("undeploy", "boxes", "--yes").ok();
    }

    @Test
    void anApprovalSignsWhatWasShownAndNothingNewer() {
        signIn();
        App app = new App(fleet, folder).node("probe", "a@dev", "properties: {setting: \"one\\u202E\"}");
        app.file("step.sh", "#!/bin/sh\n# \u202E hidden\necho address=x > \"$TUTTI_OUTPUTS\"\n");
        app.deploy("--as", "other", "--no-wait").ok();
        String path = "/api/deployments/" + app.id + "@other";

        browser.awaitText(".count.urgent", "1");
        assertThat(server.send(server.request("/metrics")).body()).contains("\ntutti_approvals_pending 1\n");
        visit("approvals");
        browser.click("a[href$='review']");
        browser.awaitText(".lines mark", "<U+202E>");
        assertThat(server.get(path + "/topology").get("nodes").column("name", "agent"))
                .isEqualTo(Map.of("probe", "a@dev"));

        app.node("probe", "a@dev", "properties: {setting: two}")
                .deploy("--as", "other", "--no-wait")
                .ok();
        browser.awaitText(".notice.warn", "Revision 2 has taken the place");
        browser.click(".verdict .primary");
        browser.awaitText(".verdict", "nothing was signed");
        assertThat(server.post(path + "/approve", "{\"revision\": 2, \"digests\": {\"a@dev\": \"00\"}}")
                        .statusCode())
                .isEqualTo(409);
        assertThat(server.post(path + "/approve", "{}").statusCode()).isEqualTo(400);
        assertThat(server.post(path + "/approve", "[").statusCode()).isEqualTo(400);

        browser.click(".notice.warn button");
        browser.awaitText(".verdict", "Revision 2");
        browser.click(".verdict input");
        browser.type("not today" + Browser.TAB + Browser.ENTER);
        browser.awaitText(".verdict", "Rejected revision 2 for a@dev");
        browser.awaitText(".title", "failed");
        assertThat(app.run("status", "--as", "other").out()).contains("not today");

        app.node("probe", "a@dev", "properties: {setting: three}")
                .deploy("--as", "other", "--no-wait")
                .ok();
        browser.click(".notice.warn button");
        browser.awaitText(".verdict", "Revision 3");
        browser.click(".verdict .primary");
        browser.awaitText(".title", "deployed");
        assertThat(browser.complaints()).isEmpty();
    }

    @Test
    void anApprovalIsHeldToPoliciesThatAreNewerThanTheServer() throws IOException {
        signIn();
        App app = new App(fleet, folder).node("probe", "a@dev");
        app.deploy("--as", "other", "--no-wait").ok();
        String path = "/api/deployments/" + app.id + "@other";
        Await.until(() -> assertThat(server.get(path).text("state")).isEqualTo("awaiting-approval"));
        visit("deployments/" + app.id + "@other/review");
        try {
            enact("deny: no guests today");
            browser.click(".verdict .primary");
            browser.awaitText(".verdict", "no guests today");

            enact("approval: data");
            browser.click(".verdict .primary");
            browser.awaitText(".verdict", "Approved revision 1", "also ask for approval by the team data");
            Await.until(() -> assertThat(server.get(path).toString()).contains("awaiting-approval", "the team data"));
            assertThat(app.events()).isEmpty();
        } finally {
            fleet.tutti("policy", "clear").ok();
            fleet.tutti("evict", app.id + "@other").ok();
        }
        Await.until(() -> assertThat(server.get("/api/approvals").items()).isEmpty());
    }

    private void enact(String effect) throws IOException {
        String policies = "teams: {data: [approver]}\nrules:\n  all: {when: \"agent == 'a'\", " + effect + "}\n";
        fleet.tutti("policy", "set", Files.writeString(folder.resolve("policies.yaml"), policies))
                .ok();
    }

    @Test
    void theServerRidesOutARestartOfTheBroker() {
        signIn();
        String tag = server.send(server.request("/api/overview"))
                .headers()
                .firstValue("ETag")
                .orElseThrow();
        CompletableFuture<HttpResponse<String>> waiting = CompletableFuture.supplyAsync(
                () -> server.send(server.request("/api/overview?wait=50").header("If-None-Match", tag)));
        fleet.kill("broker");
        try {
            assertThat(waiting.join().statusCode()).isEqualTo(200);
            browser.awaitText("#troubles", "cannot reach the broker");
            assertThat(server.send(server.withoutToken("/healthz")).statusCode())
                    .isEqualTo(503);
            assertThat(server.send(server.request("/metrics")).body()).contains("\ntutti_broker_connected 0\n");
        } finally {
            fleet.dev("start", "broker");
        }
        App app = new App(fleet, folder).node("db", "a");
        app.deploy().ok();
        Await.until(() ->
                assertThat(server.get("/api/deployments").column("id", "state")).containsEntry(app.id, "deployed"));
        Await.until(() -> assertThat(browser.text("#troubles")).isEmpty());
        Await.until(() -> {
            assertThat(server.get("/api/deployments/" + app.id).value())
                    .isEqualTo(app.status().value());
            assertThat(server.send(server.request("/metrics")).body())
                    .contains("tutti_deployment_state{deployment=\"" + app.id + "\",state=\"deployed\"} 1\n")
                    .contains("tutti_instances{agent=\"a@dev\",state=\"online\"} 1\n");
        });
    }
}
