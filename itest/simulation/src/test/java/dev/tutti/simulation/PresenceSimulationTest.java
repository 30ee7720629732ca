package dev.tutti.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PresenceSimulationTest {
    @Test
    void aLateWillIsReplacedThoughARepeatOfThePresenceFollowsIt(@TempDir Path folder) throws IOException {
        var world = new World(1);
        var network = new Network(world);
        List<Message> seen = new ArrayList<>();
        Network.Session broker = network.connect(
                event -> {
                    if (event instanceof LinkEvent.Received received) {
                        seen.add(received.message());
                    }
                },
                null,
                true);
        broker.subscribe(List.of("tutti/+/+/presence/#")).isDone();
        new JobHost(world, network, folder).boot();
        Message presence = seen.remove(0);

        broker.publish(new Message(presence.topic(), new byte[] {1}, true)).isDone();
        broker.publish(new Message(presence.topic(), presence.payload(), false)).isDone();
        world.run(60_000);

        assertThat(seen).hasSize(3);
        assertThat(seen.get(2).payload()).isEqualTo(presence.payload());
    }
}
