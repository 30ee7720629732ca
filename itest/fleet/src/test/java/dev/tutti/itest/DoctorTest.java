package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.tutti.broker.LoopbackPort;
import dev.tutti.identity.Fleet;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The doctor gets a PATH and a hosts file of its own, so it finds no engine or name server of this machine. */
class DoctorTest extends FleetTest {
    private static final Path PROGRAM =
            Command.CHECKOUT.resolve("runtime-assembly/operator/target/tutti/agent/bin/tutti-agent");

    @TempDir
    Path bin;

    @BeforeEach
    void lendTools() throws IOException {
        for (String tool : List.of(
                "sh",
                "readlink",
                "locale",
                "cat",
                "setsid",
                "cp",
                "unshare",
                "setpriv",
                "mount",
                "env",
                "chown",
                "getent")) {
            Files.createSymbolicLink(bin.resolve(tool), Path.of("/usr/bin", tool));
        }
        Files.writeString(bin.resolve("hosts"), "127.0.0.1 localhost\n");
    }

    /** JUnit would warn of each link. */
    @AfterEach
    void takeToolsBack() throws IOException {
        Disk.REAL.delete(bin);
    }

    private void standIn(String program, String script) throws IOException {
        Files.writeString(bin.resolve(program), "#!/bin/sh\n" + script + "\n")
                .toFile()
                .setExecutable(true);
    }

    private Command.Result doctor(List<String> before, Object... arguments) {
        Stream<Object> clean = Stream.of(
                "env",
                "-i",
                "PATH=" + bin,
                "JAVA_HOME=" + System.getProperty("java.home"),
                "JAVA_TOOL_OPTIONS=-Djdk.net.hosts.file=" + bin.resolve("hosts"));
        return new Command(
                        folder,
                        Stream.of(clean, before.stream(), Stream.of(PROGRAM, "doctor"), Stream.of(arguments))
                                .<Object>flatMap(part -> part)
                                .map(String::valueOf)
                                .toList())
                .result();
    }

    private Tree checks(Path gateway, int code, String... before) {
        return doctor(List.of(before), gateway, "--json").exits(code).json().get("checks");
    }

    private static void assertFails(Tree checks, String check, String text, String mend) {
        Tree found = checks.where("check", check);
        assertThat(found.text("result")).as("%s", found).isEqualTo("failed");
        assertThat(found.text("text")).contains(text);
        assertThat(found.text("mend")).contains(mend);
    }

    private Command.Result tutti(Object... arguments) {
        return Command.tutti(folder.resolve("home"), arguments).result().ok();
    }

    @Test
    void aSoundGatewayPassesEveryCheckAndItsRunningAgentNoticesNothing() throws IOException {
        standIn("docker", "echo 24.0.1");
        standIn("ansible-playbook", "echo 'ansible-playbook [core 2.14.3]'");

        Map<String, String> results = checks(FLEET.folderOf("a"), 0).column("check", "result");

        assertThat(results.keySet())
                .containsExactly(
                        "disk",
                        "permissions",
                        "settings",
                        "fleet file",
                        "identity",
                        "name lookup",
                        "tcp",
                        "broker certificate",
                        "login",
                        "own topics",
                        "retained messages",
                        "others' topics",
                        "clock",
                        "own certificate",
                        "revocation",
                        "tools",
                        "docker",
                        "ansible");
        // The folder of a test may be in memory.
        results.remove("disk");
        assertThat(results.values()).as("%s", results).containsOnly("ok");
        Command.Result agents = FLEET.tutti("agents", "--json").ok();
        assertThat(agents.json().where("name", "a@dev").text("online")).isEqualTo("true");
        assertThat(agents.out()).doesNotContain("cloned");
    }

    @Test
    void eachFaultOnTheGatewayOrOnItsWayIsNamedWithItsMend() throws IOException {
        Path gateway = folder.resolve("gateway");
        assertThat(doctor(List.of(), gateway).exits(1).out())
                .contains("there is no fleet.json", "To mend it, copy the folder", "1 check failed");
        doctor(List.of(), gateway, "--jsn").exits(2);

        Fleet sound = Fleet.readFrom(FLEET.folderOf("a"));
        Files.createDirectory(gateway);
        Path keys = Files.copy(FLEET.folderOf("a").resolve("credentials.json"), gateway.resolve("credentials.json"));
        Files.setPosixFilePermissions(keys, PosixFilePermissions.fromString("rw-r--r--"));
        Files.writeString(gateway.resolve("agent.yaml"), "four_eye: true\n");
        new Fleet(
                        List.of(
                                "mqtts://broker.invalid",
                                "mqtts://127.0.0.1:" + LoopbackPort.free(),
                                sound.brokers().get(0)),
                        sound.organisations().get("dev"),
                        sound.organisations())
                .writeTo(gateway);
        standIn("docker", "echo 'permission denied while trying to connect' >&2; exit 1");
        standIn("ansible-playbook", "echo 'ansible-playbook 2.9.6'");
        Files.delete(bin.resolve("setsid"));

        Tree checks = checks(gateway, 1, "/usr/bin/faketime", "-m", "-f", "-400d");
        assertFails(checks, "permissions", keys.toString(), "chmod go=");
        assertFails(checks, "settings", "agent.yaml:1:1: unknown key four_eye", "change the file");
        assertFails(checks, "name lookup", "broker.invalid", "/etc/resolv.conf");
        assertFails(checks, "tcp", "refused", "firewalls");
        assertFails(checks, "broker certificate", "not under the root", "fleet.json");
        assertFails(checks, "clock", "a certificate was issued after", "timedatectl");
        assertFails(checks, "tools", "setsid", "util-linux");
        assertFails(checks, "docker", "permission denied", "group docker");
        assertFails(checks, "ansible", "2.9.6 is too old", "ansible-core");

        new Fleet(List.of("mqtts://broker.invalid"), sound.brokerRoot(), sound.organisations()).writeTo(gateway);
        try (var proxy =
                new TinyProxy(folder, URI.create(sound.brokers().get(0)).getPort())) {
            Files.writeString(gateway.resolve("agent.yaml"), "proxy: http://site:mistaken@127.0.0.1:" + proxy.port);
            checks = checks(gateway, 1, "/usr/bin/faketime", "-m", "-f", "+2500d");
        }
        assertFails(checks, "proxy", "does not accept the user and password", "no_proxy");
        assertFails(checks, "own certificate", "it ended on", "tutti org renew");
        assertThat(checks.toString()).doesNotContain("mistaken");
        assertThat(gateway.resolve("state")).doesNotExist();
    }

    @Test
    void aDiskThatIsFullOrReadOnlyIsNamedWithItsMend() throws IOException {
        Path gateway = Files.createDirectory(folder.resolve("gateway"));

        assertFails(checksOnDisk(gateway, "size=8m"), "disk", "has 8 MiB free", "make room");
        assertFails(checksOnDisk(gateway, "ro"), "disk", "read-only file system", "mount a writable one");
    }

    private Tree checksOnDisk(Path gateway, String options) {
        String mounting = "mount -t tmpfs -o " + options + " tmpfs \"$0\" && exec \"$@\"";
        return checks(gateway, 1, "unshare", "--map-root-user", "--mount", "sh", "-c", mounting, gateway.toString());
    }

    @Test
    @Tag("slow")
    void aBrokerThatRefusesTheLoginOrItsTopicsOrRetainsNothingIsFound() throws Exception {
        int port = LoopbackPort.free();
        Path configuration = mosquittoOfTheShop(port);
        String sound = Files.readString(configuration);
        Path gateway = folder.resolve("gateway");
        Process first = mosquitto(configuration, port);
        try {
            tutti("agent", "enroll", "till", "--out", gateway);
        } finally {
            first.destroyForcibly().waitFor();
        }
        Map<String, String> faults = Map.of(
                "login",
                "clientid_prefixes nobody\n" + sound,
                "own topics",
                sound.replaceAll("(?m)^acl_file .*", "acl_file /dev/null"),
                "retained messages",
                "retain_available false\n" + sound);

        for (Map.Entry<String, String> fault : faults.entrySet()) {
            Process faulty = mosquitto(Files.writeString(configuration, fault.getValue()), port);
            try {
                assertFails(checks(gateway, 1), fault.getKey(), "127.0.0.1:" + port, "the broker's owner");
            } finally {
                faulty.destroyForcibly().waitFor();
            }
        }
    }

    /** Founds an organisation, and returns the configuration for its broker. */
    private Path mosquittoOfTheShop(int port) {
        Path broker = folder.resolve("broker");
        tutti("org", "init", "shop");
        tutti("org", "export", "--out", folder.resolve("card"));
        tutti("broker", "init", broker, "--url", "mqtts://127.0.0.1:" + port);
        tutti("broker", "admit", broker, folder.resolve("card"));
        tutti("org", "join", broker.resolve(Fleet.FILE));
        return Path.of(tutti("broker", "config", broker).out().strip());
    }

    private Process mosquitto(Path configuration, int port) {
        Process started = new Command(folder, List.of("/usr/sbin/mosquitto", "-c", configuration.toString())).process();
        Await.until(() -> assertThatCode(() -> new Socket(InetAddress.getLoopbackAddress(), port).close())
                .doesNotThrowAnyException());
        return started;
    }

    @Test
    void aBrokerWithNoRulesAndARevocationAreFoundAndAnApplicantIsExaminedToo() throws Exception {
        int port = LoopbackPort.free();
        Path configuration = mosquittoOfTheShop(port);
        Files.writeString(configuration, Files.readString(configuration).replaceAll("(?m)^acl_file .*", ""));
        Process open = mosquitto(configuration, port);
        try {
            Path gateway = folder.resolve("gateway");
            tutti("agent", "bootstrap", "till", "--out", folder.resolve("seed"));
            tutti("agent", "enroll", "till", "--out", gateway);
            tutti("agent", "revoke", "till");

            Tree checks = checks(gateway, 1);
            assertFails(checks, "others' topics", "read and write", "rules.acl");
            assertFails(checks, "revocation", "retired or revoked", "tutti agent enroll");

            checks = checks(folder.resolve("empty"), 1, "TUTTI_SEEDS=" + folder.resolve("seed"));
            assertThat(checks.where("check", "identity").text("mend")).contains("tutti agent accept");
            assertThat(checks.column("check", "result"))
                    .containsEntry("login", "ok")
                    .containsEntry("containers", "skipped");
        } finally {
            open.destroyForcibly().waitFor();
        }
    }
}
