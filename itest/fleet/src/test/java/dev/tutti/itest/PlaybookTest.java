package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Playbooks, run by the real Ansible. */
@Tag("fleet")
class PlaybookTest {
    private static final LocalFleet FLEET = new LocalFleet("a");
    private static final Path AGENT = FLEET.folderOf("a");

    /** Leaves a process in the background, then hangs in another. */
    private static final String HANG = """
            - shell: sleep 600 >/dev/null 2>&1 & echo $! > STAGE/background
            - shell: echo {{ ansible_remote_tmp }} > STAGE/temporary; echo $$ > STAGE/hung; exec sleep 600
            """;

    @TempDir
    Path folder;

    private Plays plays;

    @BeforeEach
    void makeModel() {
        plays = new Plays(FLEET, folder);
    }

    @AfterAll
    static void down() {
        FLEET.close();
    }

    @Test
    void aCsarWrittenForXoperaDeploysUnchanged() throws IOException, URISyntaxException {
        Path shop = Path.of(getClass().getResource("shop").toURI());
        Path csar = folder.resolve("shop.csar");
        try (FileSystem zip = FileSystems.newFileSystem(csar, Map.of("create", true));
                Stream<Path> files = Files.walk(shop)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path entry = zip.getPath("/" + shop.relativize(file));
                String text = Files.readString(file);
                Files.createDirectories(entry.getParent());
                Files.writeString(entry, entry.startsWith("/playbooks") ? "\uFEFF" + text.replace("\n", "\r\n") : text);
            }
        }

        FLEET.tutti("deploy", csar, "--name", "shop", "--agent", "a").ok();

        String motto = "Grüße\\n\nand \"more\"";
        assertThat(FLEET.tutti("outputs", "shop", "--json").ok().json().value())
                .isEqualTo(Map.of(
                        "types",
                        List.of(8081, 1.5, true, "007", 2, 1, "localhost", "Linux"),
                        "beside",
                        List.of("create.yaml", "prices.txt", "steps.yaml", "tea 3"),
                        "ports",
                        List.of(8080, 8443),
                        "limits",
                        Map.of("queue", Map.of("length", 5)),
                        "motto",
                        motto,
                        "version",
                        2,
                        "first_customer",
                        "unnamed",
                        "till",
                        "first",
                        "receipt",
                        motto));
    }

    @Test
    void theExampleDeploysAndUndeploys() {
        FLEET.tutti("deploy", Command.CHECKOUT.resolve("examples/playbook"), "--name", "example", "--agent", "a")
                .ok();
        Path page =
                Path.of(FLEET.tutti("outputs", "example", "--json").ok().json().text("page"));
        assertThat(page).content().contains("Welcome", "<li>Tea</li>");

        FLEET.tutti("undeploy", "example", "--yes").ok();
        assertThat(page).doesNotExist();
    }

    @Test
    void anInputWithATemplateInItStaysText() throws IOException {
        plays.playbook("create.yaml", """
                        - copy: {content: "{{ text }} {{ deep.key[0] }}", dest: STAGE/written}
                        - set_stats: {data: {said: ["{{ text }}", "{{ deep }}", "{{ digit }}"]}}
                        """)
                .playbook("start.yaml", "- set_stats: {data: {said: '{{ back }}'}}")
                .nodes("""
                        create: {implementation: create.yaml,
                          inputs: {text: "{{ 6 * 7 }}", deep: {key: ["{% if x %}"], "{{ k }}": 1}, digit: "{{1}}"}},
                        start: {implementation: start.yaml, inputs: {back: {get_attribute: [SELF, said]}}}
                        """);

        assertThat(plays.said())
                .containsExactly("{{ 6 * 7 }}", Map.of("key", List.of("{% if x %}"), "{{ k }}", 1), "{{1}}");
        assertThat(plays.lines("written")).containsExactly("{{ 6 * 7 }} {% if x %}");
    }

    @Test
    void anInputNamedLikeOneOfAnsiblesOwnRedirectsNothing() {
        plays.playbook("create.yaml", """
                        - shell: echo "$ANSIBLE_CONFIG$PYTHONHOME$TUTTI_NODE"
                          register: shell
                        - set_stats:
                            data:
                              said: "{{ [shell.stdout, ansible_connection, inventory_hostname, PATH, tutti_inputs.groups] }}"
                        """).nodes("""
                        create: {implementation: create.yaml, inputs: {ansible_connection: none, groups: [staff],
                          ansible_python_interpreter: /none, inventory_hostname: none, ANSIBLE_CONFIG: /none,
                          PYTHONHOME: /none, PATH: /none, TUTTI_NODE: none, TUTTI_OUTPUTS: /none}}
                        """);

        assertThat(plays.said()).containsExactly("one", "local", "localhost", "/none", List.of("staff"));
    }

    @Test
    void inputsAreOnNoCommandLineAndLeaveNoCopy() throws IOException {
        plays.playbook("create.yaml", """
                        - copy: {content: "{{ password }}", dest: STAGE/written}
                        - shell: echo {{ ansible_remote_tmp }} > STAGE/temporary
                        - shell: cat /proc/[0-9]*/cmdline > STAGE/commands; env > STAGE/environment
                        """)
                .nodes("create: {implementation: create.yaml, inputs: {password: open-sesame}}")
                .deploy()
                .ok();

        assertThat(plays.lines("written")).containsExactly("open-sesame");
        assertThat(folder.resolve("commands")).content().contains("create.yaml").doesNotContain("open-sesame");
        assertThat(folder.resolve("environment")).content().doesNotContain("open-sesame");
        assertThat(Await.processesMentioning("open-sesame")).isEmpty();
        assertThat(filesOfAgent("nodes").filter(file -> textOf(file).contains("open-sesame")))
                .isEmpty();
        assertThat(Path.of(plays.lines("temporary").get(0))).doesNotExist();
    }

    @Test
    void rolesAndCollectionsTravelAndOnlyTheUsersOfAChangedRoleRunAgain() throws IOException {
        String collection = "collections/ansible_collections/acme/tools/";
        plays.file("plays/web.yaml", "- {hosts: all, gather_facts: false, roles: [web, acme.tools.greet]}")
                .playbook("plays/db.yaml", "- include_role: {name: db}")
                .file("plays/roles/web/meta/main.yml", "dependencies: [base]")
                .file("roles/base/tasks/main.yml", "- shell: echo {{ lookup('file', 'word') }} >> STAGE/ran")
                .file("roles/base/files/word", "first")
                .file("roles/db/tasks/main.yml", "- shell: echo db >> STAGE/ran")
                .file(collection + "roles/greet/tasks/main.yml", """
                        - {acme.tools.answer: {}, register: module}
                        - set_stats: {data: {said: "{{ [module.answer] }}"}}
                        """)
                .file(collection + "plugins/modules/answer.py", """
                        from ansible.module_utils.basic import AnsibleModule
                        AnsibleModule({}).exit_json(answer=42)
                        """)
                .file("roles/unused/tasks/main.yml", "# PRIVATE")
                .file("roles/db/.git/config", "PRIVATE")
                .file("plays/notes.txt", "PRIVATE")
                .file("library/types.yaml", "PRIVATE")
                .nodes("create: plays/web.yaml", "create: plays/db.yaml");

        assertThat(plays.said()).containsExactly(42);
        assertThat(plays.lines("ran")).containsExactlyInAnyOrder("first", "db");
        assertThat(filesOfAgent("deployments").filter(file -> textOf(file).contains("PRIVATE")))
                .isEmpty();

        plays.file("roles/base/files/word", "second").deploy().ok();
        plays.run("rollback").ok();
        assertThat(plays.lines("ran")).hasSize(4).endsWith("second", "first");
    }

    @Test
    void aFailureSaysWhichTaskFailedAndWhy() {
        plays.playbook("task.yaml", """
                        - {name: Optional, fail: {}, ignore_errors: true}
                        - {name: Mount the disk, shell: "echo no {{ item }} >&2; exit 3", loop: [medium]}
                        """)
                .file("nobody.yaml", "- {hosts: webservers, tasks: [ping: {}]}")
                .playbook("typo.yaml", "- comand: {cmd: ls}")
                .nodes("create: task.yaml", "create: nobody.yaml", "create: typo.yaml")
                .deploy()
                .exits(1);

        Await.until(() -> assertThat(plays.run("status").out())
                .containsPattern("task 'Mount the disk' failed: .*: no medium")
                .contains("no host matches 'webservers'", "couldn't resolve module/action 'comand'"));
        assertThat(plays.run("logs", "one").ok().out()).contains("TASK [Optional]", "PLAY RECAP");
    }

    @Test
    void nothingOfOneOperationReachesTheNext() {
        String look = """
                - shell: echo "$MARK"; ls
                  register: shell
                - set_stats:
                    data:
                      said:
                        - "{{ [given | default(''), fact | default(''), ansible_facts.system | default('')] | join }}"
                        - "{{ shell.stdout_lines | select | join(' ') }}"
                        - "{{ lookup('config', 'DEFAULT_FORKS') | int == 17 }}"
                        - "{{ 'text' | mark }}"
                - include_role: {name: part}
                - include_role: {name: acme.tools.part}
                """;
        String filter = """
                import os
                os.environ["MARK"] = "%s"
                class FilterModule:
                    def filters(self):
                        return {"mark": lambda text: "%1$s " + text}
                """;
        for (String name : List.of("configured", "first", "second")) {
            String before = name.equals("second") ? "" : "- setup: {gather_subset: '!all'}\n- set_fact: {fact: F}\n";
            String says = "- set_stats: {data: {said: [%s]}}".formatted(name);
            Plays each = new Plays(FLEET, folder)
                    .playbook(name + ".yaml", before + look)
                    .file("ansible.cfg", "[defaults]\nforks = 17\n")
                    .file("filter_plugins/mark.py", filter.formatted(name))
                    .file("roles/part/tasks/main.yml", says)
                    .file("collections/ansible_collections/acme/tools/roles/part/tasks/main.yml", says)
                    .nodes("create: {implementation: {primary: %s.yaml, dependencies: [%s]}, inputs: {%s}}"
                            .formatted(
                                    name,
                                    name.equals("configured") ? "ansible.cfg" : "",
                                    before.isEmpty() ? "" : "given: G"));

            List<Object> said = each.said();

            assertThat(said.get(0)).isEqualTo(before.isEmpty() ? "" : "GFLinux");
            assertThat(said.get(1).toString().split(" "))
                    .contains(name + ".yaml")
                    .isSubsetOf(name, name + ".yaml", "ansible.cfg");
            assertThat(said).endsWith(name.equals("configured"), name + " text", name, name);
        }
    }

    @Test
    void aTimeoutEndsAllThatThePlaybookHasStarted() throws IOException {
        plays.playbook("create.yaml", """
                        - shell: |
                            echo {{ ansible_remote_tmp }} > STAGE/temporary
                            sleep 600 & echo $! > STAGE/background
                            echo $$ > STAGE/hung; wait
                        """).nodes("create: {implementation: {primary: create.yaml, timeout: 12}}");

        assertThat(plays.deploy().exits(1).err()).contains("timed out after 12 s");
        assertAllHasEnded();
    }

    @Test
    void soDoesCancelling() throws IOException {
        Command deploy = plays.creating(HANG).beginDeploy();
        plays.pid("hung");

        plays.run("undeploy", "--yes").ok();

        deploy.result();
        assertAllHasEnded();
    }

    private void assertAllHasEnded() throws IOException {
        assertThat(List.of(plays.pid("hung"), plays.pid("background"))).noneMatch(Await::isRunning);
        assertThat(Path.of(plays.lines("temporary").get(0))).doesNotExist();
    }

    @Test
    void theRunOfAKilledAgentHasEndedBeforeItRunsAgain() throws IOException {
        Command deploy = plays.creating("""
                        - shell: |
                            test -e STAGE/hung && exec echo again >> STAGE/ran
                            trap 'sleep 1; echo ended >> STAGE/ran; exit' TERM
                            echo $$ > STAGE/hung
                            exec >/dev/null 2>&1
                            sleep 600 & wait
                        """).beginDeploy();
        long hung = plays.pid("hung");

        FLEET.kill("a");
        FLEET.dev("start", "a");

        deploy.result().ok();
        assertThat(plays.lines("ran")).containsExactly("ended", "again");
        assertThat(Await.isRunning(hung)).isFalse();
    }

    @Test
    void whatStartLeavesRunningLastsUntilTheNodeStops() throws IOException {
        plays.playbook("start.yaml", """
                        - shell: sleep 600 >/dev/null 2>&1 & echo $! > STAGE/background
                        - {shell: echo $$ > STAGE/async; exec sleep 600, async: 600, poll: 0}
                        """).nodes("start: start.yaml").deploy().ok();
        List<Long> left = List.of(plays.pid("background"), plays.pid("async"));
        assertThat(left).allMatch(Await::isRunning);

        plays.run("undeploy", "--yes").ok();

        assertThat(left).noneMatch(Await::isRunning);
    }

    /** Those below a folder of this name, of this test's deployment. */
    private Stream<Path> filesOfAgent(String below) throws IOException {
        try (Stream<Path> files = Files.walk(AGENT)) {
            List<Path> found = files.filter(file -> file.toString().matches(".*\\b" + plays.id + "\\b.*"))
                    .filter(file -> file.toString().contains("/" + below + "/") && Files.isRegularFile(file))
                    .toList();
            assertThat(found).isNotEmpty();
            return found.stream();
        }
    }

    private static String textOf(Path file) {
        return contentOf(file.toFile(), ISO_8859_1);
    }
}
