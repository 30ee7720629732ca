package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Home;
import dev.tutti.client.Operator;
import dev.tutti.client.session.Session;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.protocol.Topic;
import dev.tutti.storage.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Artifacts through the broker. These count bytes, not time. */
@Tag("fleet")
class TransferTest {
    private static final int SIZE = 20_000_000;

    @Test
    @Tag("slow")
    void aCutTransferResumesASmallChangeMovesLittleAndUnusedChunksGo(@TempDir Path folder) throws IOException {
        try (var fleet = new LocalFleet("a");
                var relay = new Relay(fleet, "a")) {
            byte[] bytes = new byte[SIZE];
            new Random(1).nextBytes(bytes);
            App app = new App(fleet, folder)
                    .file("digest.sh", "sha256sum < image.bin > STAGE/digest\n")
                    .node(
                            "db",
                            "a",
                            "artifacts: {image: {file: image.bin, type: tosca.artifacts.File}}",
                            "interfaces: {Standard: {operations: {create: {implementation: digest.sh}}}}");
            Files.write(app.model.resolve("image.bin"), bytes);

            relay.cutAt.set(SIZE * 9L / 10);
            app.deploy().ok();
            long first = relay.toAgent.getAndSet(0);
            assertThat(relay.cutAt).as("the link was cut").hasValue(Long.MAX_VALUE);
            assertThat(app.read("digest")).startsWith(Digests.of(bytes));

            bytes[SIZE / 2]++;
            Files.write(app.model.resolve("image.bin"), bytes);
            relay.fromAgent.set(0);
            app.deploy().ok();
            long second = relay.toAgent.get() + relay.fromAgent.get();
            assertThat(app.read("digest")).startsWith(Digests.of(bytes));

            System.out.printf(
                    "20 MB, cut at 90%%: %,d bytes to the agent. One byte changed: %,d bytes both ways.%n",
                    first, second);
            assertThat(first).isLessThan(SIZE * 115L / 100);
            assertThat(second).isLessThan(SIZE / 20);

            app.run("undeploy", "--yes").ok();
            Await.until(() -> assertThat(sizeOf(fleet.folderOf("a").resolve("state/deployments")))
                    .isLessThan(100_000));
            assertThat(retainedBytes(fleet)).isLessThan(100_000);
        }
    }

    private static long sizeOf(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    /** Of all the chunks that operators have sent, read as an operator. */
    private static long retainedBytes(LocalFleet fleet) throws IOException {
        var bytes = new AtomicLong();
        try (Operator operator =
                Operator.dial(new Home(fleet.home()), null, new PahoTransport(), Duration.ofMinutes(1))) {
            Session session = operator.session();
            session.read(Topic.Kind.CHUNK, (topic, message) -> bytes.addAndGet(message.payload().length));
            session.subscribe(Topic.filterOfSent(session.self().address(), Topic.Kind.CHUNK, "#"));
            session.sync();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        assertThat(bytes).as("the record of the undeploy").hasPositiveValue();
        return bytes.get();
    }
}
