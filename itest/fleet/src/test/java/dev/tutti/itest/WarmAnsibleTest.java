package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Ansible that an agent keeps loaded, and the installation that it comes from. */
@Tag("slow")
@Tag("fleet")
class WarmAnsibleTest {
    private static final String ABOUT_ANSIBLE = """
            - ping: {}
            - set_stats: {data: {said: ["{{ ansible_playbook_python }}", "{{ ansible_version.full }}"]}}
            """;

    /** Holds up the leader of a session on its way out, as a busy machine may. */
    private static final String SLOW_KEEPER = "import os, time; os._exit = lambda code, os=os, time=time, go=os._exit:"
            + " (time.sleep(os.getsid(0) == os.getpid()), go(code))";

    private final LocalFleet fleet = new LocalFleet("a");
    private final Path agent = fleet.folderOf("a");

    @TempDir
    Path folder;

    @AfterEach
    void down() {
        fleet.close();
        // JUnit would warn of each link in these.
        shell("rm -rf programs venv");
    }

    @Test
    void itComesWithTheFirstPlaybookIsPrivateAndGoesWithItsAgentOrWhenIdle() throws IOException {
        assertThat(inAgent("main.py")).isEmpty();
        Plays plays = new Plays(fleet, folder).creating(ABOUT_ANSIBLE);
        plays.deploy().ok();
        List<Long> warm = servers();
        assertThat(warm).hasSize(1);
        assertThat(Files.getPosixFilePermissions(inAgent(".socket").get(0).getParent()))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));

        plays.run("undeploy", "--yes").ok();
        new Plays(fleet, folder).creating(ABOUT_ANSIBLE).deploy().ok();
        assertThat(servers()).isEqualTo(warm);

        restartWith("TUTTI_JAVA_OPTS=-Dtutti.ansible.idle=3600");
        new Plays(fleet, folder).creating(ABOUT_ANSIBLE).deploy().ok();
        fleet.kill("a");
        Await.until(() -> assertThat(servers()).isEmpty());

        restartWith("TUTTI_JAVA_OPTS=-Dtutti.ansible.idle=1");
        new Plays(fleet, folder).creating(ABOUT_ANSIBLE).deploy().ok();
        Await.until(() -> assertThat(servers()).isEmpty());
        assertThat(inAgent(".socket")).isEmpty();
    }

    @Test
    void itFollowsTheInstallationFromMissingToUpgraded() throws IOException {
        String python = (String) ansibleSays().get(0);
        Path programs = pathWithoutAnsible();
        restartWith("PATH=" + programs);
        assertThat(new Plays(fleet, folder)
                        .creating(ABOUT_ANSIBLE)
                        .deploy()
                        .exits(1)
                        .err())
                .contains("Ansible is not installed on this gateway; install ansible-core");

        Path own = installBeside(python);
        List<Object> before = ansibleSays();
        assertThat(before.get(0)).isEqualTo(own.toString());

        shell("sed -i \"/^__version__/s/$/ + '1'/\" venv/lib/python*/site-packages/ansible/release.py");
        assertThat(ansibleSays()).containsExactly(own.toString(), before.get(1) + "1");
    }

    @Test
    void whatAPlaybookLeavesRunningLastsThoughItsKeeperIsSlowToEnd() throws IOException {
        String python = (String) ansibleSays().get(0);
        restartWith("PATH=" + pathWithoutAnsible());
        installBeside(python);
        shell("cd venv/lib/python*/site-packages; echo \"$1\" > slow.pth", SLOW_KEEPER);
        Plays plays = new Plays(fleet, folder).playbook("start.yaml", """
                - shell: sleep 600 >/dev/null 2>&1 & echo $! > STAGE/background
                - shell: cut -d' ' -f6 /proc/self/stat > STAGE/keeper
                """);

        plays.nodes("start: start.yaml").deploy().ok();

        long keeper = plays.pid("keeper");
        Await.until(() -> assertThat(Await.isRunning(keeper)).isFalse());
        assertThat(Await.isRunning(plays.pid("background"))).isTrue();
    }

    /** Makes a virtual environment, behind a wrapper that does not say which Python it starts. Gives that Python. */
    private Path installBeside(String python) {
        Path own = folder.resolve("venv/bin/python");
        shell("""
                "$1" -m venv --without-pip --system-site-packages venv
                cp -rs "$("$1" -c 'import ansible; print(ansible.__path__[0])')" venv/lib/python*/site-packages
                printf '#!/bin/sh\\nexec "%s" -m ansible playbook "$@"\\n' "$2" > programs/ansible-playbook
                chmod +x programs/ansible-playbook
                """, python, own);
        return own;
    }

    private List<Object> ansibleSays() {
        return new Plays(fleet, folder).creating(ABOUT_ANSIBLE).said();
    }

    private void restartWith(String variable) {
        fleet.dev("stop", "a");
        new Command(fleet.home(), List.of("env", variable, Command.CHECKOUT + "/tutti", "dev", "start", "a"))
                .result()
                .ok();
    }

    private void shell(String script, Object... arguments) {
        Stream<Object> command = Stream.concat(Stream.of("sh", "-ec", script, "sh"), Stream.of(arguments));
        new Command(folder, command.map(String::valueOf).toList()).result().ok();
    }

    private Path pathWithoutAnsible() throws IOException {
        Path programs = Files.createDirectory(folder.resolve("programs"));
        for (String each : System.getenv("PATH").split(":", -1)) {
            for (Path program : Disk.list(Path.of(each))) {
                Path link = programs.resolve(program.getFileName());
                if (!link.endsWith("ansible-playbook") && !Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
                    Files.createSymbolicLink(link, program);
                }
            }
        }
        return programs;
    }

    private List<Long> servers() {
        List<Long> ofAgent = Await.processesMentioning(agent.toString());
        return Await.processesMentioning("main.py\0server").stream()
                .filter(ofAgent::contains)
                .toList();
    }

    private List<Path> inAgent(String ending) throws IOException {
        try (Stream<Path> files = Files.walk(agent)) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }
}
