package dev.tutti.itest;

import static dev.tutti.itest.HttpsArtifactTest.holding;
import static dev.tutti.itest.HttpsArtifactTest.printed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.broker.BrokerSettings;
import dev.tutti.broker.LoopbackPort;
import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Certificates;
import dev.tutti.identity.Address;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.identity.MutualTls;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.protocol.transport.Transport;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A fleet whose broker also takes WebSocket, on a loopback address that is not exempt from proxies. */
class NetworkTest {
    private static final String HOST = "127.0.0.2";
    private static final Certified ROOT = Certificates.root("broker");

    private static LocalFleet fleet;
    private static Path agent;
    private static Path broker;
    private static int port;
    private static int webSocketPort;
    private static String mqtts;
    private static String wss;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        // It gives the broker another root and address, which is done to a node before it is paired.
        fleet = new LocalFleet("a", LocalFleet.BROKER.replace("-pair", ""));
        agent = fleet.folderOf("a");
        broker = fleet.folderOf("broker");
        port = BrokerSettings.readFrom(broker).port();
        webSocketPort = LoopbackPort.free();
        mqtts = "mqtts://" + HOST + ":" + port;
        wss = "wss://" + HOST + ":" + webSocketPort + "/mqtt";
        list(broker, mqtts);
        restartBroker(webSocketPort);
    }

    @AfterAll
    static void end() {
        fleet.close();
    }

    @BeforeEach
    void stopAgent() throws IOException {
        fleet.dev("stop", "a");
        Files.writeString(agent.resolve("output.log"), "");
        list(agent, mqtts);
        list(fleet.home(), mqtts);
    }

    @Test
    @Tag("fleet")
    @Tag("broker")
    void webSocketCarriesADeploymentAndLongMessagesThroughAProxy() throws Exception {
        list(agent, wss);
        list(fleet.home(), wss);
        try (var proxy = new TinyProxy(folder, webSocketPort)) {
            var site = new Site(fleet, proxy.variable("site:open%2Dsesame@"));
            site.tutti("dev", "start", "a").ok();
            byte[] noise = new byte[100_000];
            new Random(1).nextBytes(noise);
            String text = Base64.getMimeEncoder().encodeToString(noise).replace("\r", "");
            App app = new App(fleet, folder).file("noise.txt", text).file("show.sh", "cat noise.txt");
            app.node("db", "a", holding("noise.txt"), "interfaces: {Standard: {operations: {create: show.sh}}}");

            site.tutti("deploy", app.save(), "--name", app.id, "--timeout", 40).ok();

            assertThat(site.tutti("logs", app.id, "--lines", 5000).ok().out())
                    .contains(text.substring(text.length() - 40));
            assertThat(proxy.log()).contains("CONNECT " + HOST + ":" + webSocketPort);
        }
    }

    @Test
    @Tag("fleet")
    void webSocketLetsNoStrangerIn() throws Exception {
        Path stranger = folder.resolve("stranger");
        var instance = new Instance(Address.parse("a@dev"), "9");
        Credentials credentials = Authority.create(stranger, "dev").enrol(instance);
        var dial = new Transport.Dial(URI.create(wss), MutualTls.client(credentials, Fleet.readFrom(agent)), null);
        assertThatThrownBy(() -> new PahoTransport().connect(dial, null))
                .hasMessageContaining("this client's certificate");
    }

    @Test
    @Tag("fleet")
    void webSocketIsOfferedOnTheBrokersAddressAlone() {
        assertThatThrownBy(() -> new Socket(InetAddress.getLoopbackAddress(), webSocketPort).close())
                .isInstanceOf(ConnectException.class);
    }

    @Test
    void aProxyCarriesMqttAndArtifactsAndItsRefusalsAreExplained() throws Exception {
        try (var files = new FileServer(HOST);
                var forbidden = new FileServer(HOST);
                var proxy = new TinyProxy(folder, port, files.port())) {
            new Site(fleet, proxy.variable("site:open-sesame@"), "TUTTI_JAVA_OPTS=" + FileServer.trust(folder))
                    .tutti("dev", "start", "a")
                    .ok();
            var app = new App(fleet, folder);
            app.node("db", "a", holding(files.serve("image.bin", 100_000).definition()))
                    .deploy()
                    .ok();
            assertThat(proxy.log()).contains("CONNECT " + HOST + ":" + port, "CONNECT " + HOST + ":" + files.port());

            app.node("db", "a", holding(forbidden.serve("image.bin", 1).definition()));
            assertThat(printed(app.deploy().exits(1)))
                    .contains("does not allow connections to " + HOST + ":" + forbidden.port());
            assertThat(new Site(fleet, proxy.variable("")).tutti("agents").err())
                    .contains("the proxy 127.0.0.1:" + proxy.port + " wants a user and password");
            assertThat(new Site(fleet, proxy.variable("site:hunter2@"))
                            .tutti("agents")
                            .err())
                    .contains("does not accept the user and password")
                    .doesNotContain("hunter2");
            new Site(fleet, proxy.variable(""), "NO_PROXY=example.org," + HOST)
                    .tutti("agents")
                    .ok();
        }
    }

    @Test
    @Tag("slow")
    void anAgentTriesItsBrokersInOrderAndMovesOnWhenOneGoes() throws Exception {
        String dead = "mqtts://" + HOST + ":" + LoopbackPort.free();
        list(agent, dead, wss, mqtts);
        fleet.dev("start", "a");
        try {
            restartBroker(null);
            new App(fleet, folder).node("db", "a").deploy().ok();
            assertThat(Files.readAllLines(agent.resolve("output.log")))
                    .anyMatch(line -> line.endsWith(
                            dead + ": connection refused; " + wss + ": the broker closed the connection"));
        } finally {
            restartBroker(webSocketPort);
        }
    }

    @Test
    @Tag("broker")
    @Tag("slow")
    void aGatewayIn1970ConnectsAndDeploysButStillJudgesCertificates() throws Exception {
        fleet.dev("start", "a");
        App earlier = new App(fleet, folder.resolve("earlier"))
                .node("db", "a")
                .node("daemon", "a", "type: tutti.nodes.Process", "properties: {command: [sleep, '601']}");
        earlier.deploy().ok();
        List<Long> workload = Await.processesMentioning("TUTTI_DEPLOYMENT=" + earlier.id + "\0");
        fleet.dev("stop", "a");
        earlier.forgetEvents();

        Process gateway = agentOn("1970-01-02");
        try (var files = new FileServer(HOST);
                var misnamed = new FileServer(HOST, FileServer.certificateFor("elsewhere.invalid"));
                var untrusted = new FileServer(HOST, Certificates.broker(ROOT, List.of(HOST)))) {
            var app = new App(fleet, folder);
            app.node("web", "a", holding(files.serve("image.bin", 1).definition()))
                    .deploy()
                    .ok();
            assertThat(printed(app.run("logs"))).contains("its clock says 1970-01-0", "holds requests back");

            app.node("web", "a", holding(misnamed.serve("image.bin", 1).definition()));
            assertThat(printed(app.deploy().exits(1))).contains("certificate is for another host");
            app.node("web", "a", holding(untrusted.serve("image.bin", 1).definition()));
            assertThat(printed(app.deploy().exits(1))).contains("certificate is not trusted");

            assertThat(earlier.operations()).isEmpty();
            assertThat(workload).isNotEmpty().allMatch(Await::isRunning);
        } finally {
            end(gateway);
        }
    }

    @Test
    void anExpiredCertificateIsStillRefused() throws Exception {
        Process gateway = agentOn("6 years");
        try {
            Await.until(() ->
                    assertThat(agent.resolve("output.log")).content().contains("the broker's certificate has expired"));
        } finally {
            end(gateway);
        }
    }

    private Process agentOn(String date) throws Exception {
        Path program = Command.CHECKOUT.resolve("runtime-assembly/operator/target/tutti/agent/bin/tutti-agent");
        var builder = new ProcessBuilder("faketime", "-m", date, program.toString(), "run", agent.toString())
                .redirectErrorStream(true)
                .redirectOutput(agent.resolve("output.log").toFile());
        builder.environment().keySet().removeIf("https_proxy"::equalsIgnoreCase);
        builder.environment().put("TUTTI_JAVA_OPTS", FileServer.trust(folder));
        // Only the date is wrong on such a gateway. With either left to libfaketime, the JVM's timed waits spin.
        builder.environment().put("FAKETIME_DONT_FAKE_MONOTONIC", "1");
        builder.environment().put("FAKETIME_FORCE_MONOTONIC_FIX", "0");
        return builder.start();
    }

    /** The agent is faketime's child. */
    private static void end(Process faketime) {
        faketime.children().forEach(ProcessHandle::destroy);
        faketime.onExit().join();
    }

    private static void restartBroker(@Nullable Integer webSocket) throws IOException {
        fleet.dev("stop", "broker");
        new BrokerSettings(HOST, port, webSocket, Certificates.broker(ROOT, List.of(HOST))).writeTo(broker);
        fleet.dev("start", "broker");
    }

    private static void list(Path home, String... brokers) throws IOException {
        new Fleet(List.of(brokers), ROOT.chain().get(0), Fleet.readFrom(home).organisations()).writeTo(home);
    }
}
