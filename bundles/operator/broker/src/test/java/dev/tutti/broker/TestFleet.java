package dev.tutti.broker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.enrolment.Authority;
import dev.tutti.client.enrolment.Certificates;
import dev.tutti.identity.Address;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.identity.MutualTls;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport.Dial;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The organisations {@code dev} and {@code other}, and a folder from which their broker can run on loopback. */
final class TestFleet {
    final Path folder;
    final Fleet fleet;
    final URI url;
    final BrokerSettings settings;
    private Process process;

    TestFleet(Path folder) throws IOException {
        this.folder = folder;
        url = URI.create("mqtts://127.0.0.1:" + LoopbackPort.free());
        Map<String, String> roots = new HashMap<>();
        for (String organisation : List.of("dev", "other")) {
            roots.put(
                    organisation,
                    Authority.create(folder.resolve(organisation), organisation)
                            .issuer()
                            .root());
        }
        Certified root = Certificates.root("broker");
        fleet = new Fleet(List.of(url.toString()), root.chain().get(0), roots);
        fleet.writeTo(folder);
        settings = new BrokerSettings(
                url.getHost(), url.getPort(), null, Certificates.broker(root, List.of(url.getHost())));
        settings.writeTo(folder);
    }

    Process launch(Broker broker) throws IOException {
        return new ProcessBuilder(broker.command(folder, System.getProperty("java.class.path"), Path.of("tutti")))
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(folder.resolve("output.log").toFile()))
                .start();
    }

    void start(Broker broker) throws Exception {
        process = launch(broker);
        Dial dial = dial("probe", null);
        Client.eventually()
                .ignoreExceptions()
                .failFast(() -> assertThat(process.isAlive()).as(output()).isTrue())
                .untilAsserted(() -> new Client(dial).close());
    }

    void stop() throws InterruptedException {
        process.destroy();
        process.waitFor();
    }

    void kill() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    String output() throws IOException {
        return Files.readString(folder.resolve("output.log"));
    }

    Credentials enrol(String agent) throws IOException {
        Address address = Address.parse(agent, "dev");
        return Authority.open(folder.resolve(address.organisation())).enrol(new Instance(address, "1"));
    }

    Dial dial(String agent, Message will) throws Exception {
        return new Dial(url, MutualTls.client(enrol(agent), fleet), will);
    }

    Client connect(String agent) throws Exception {
        return new Client(dial(agent, null));
    }
}
