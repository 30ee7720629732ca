package dev.tutti.agent.uplink;

import dev.tutti.agent.journal.Incarnation;
import dev.tutti.agent.platform.Platform;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;

/**
 * Notices that the state has been restored from a copy. It keeps a number on disk and on the broker, and raises it in
 * each run that gets there and before each job. If the broker's is the higher, this state lacks some of what the instance
 * has done: peers would take its messages for old, and its jobs would run again. So it begins a new life.
 */
public final class Odometer {
    private static final String KEY = "mileage";

    private final Uplink uplink;
    private final Platform platform;
    private final String topic;
    private long onBroker;
    private boolean hasRun;

    /** What the broker keeps, sealed to this instance. */
    public record Reading(long mileage) {}

    public Odometer(Uplink uplink, Platform platform) {
        this.uplink = uplink;
        this.platform = platform;
        Instance self = uplink.self();
        topic = new Topic(self.address(), self.name(), self, Topic.Kind.BEACON, KEY).toString();
    }

    public void connected() {
        onBroker = 0;
    }

    public boolean concerns(Message message) {
        return message.topic().equals(topic);
    }

    /** Returns whether it shows the state to be out of date. Once that has been ruled out, a higher one is a clone's. */
    public boolean isBehind(Message message) {
        try {
            onBroker = Math.max(
                    onBroker, uplink.keyring().open(message).read(Reading.class).mileage());
        } catch (IOException | IllegalArgumentException sealedToTheGatewayThatItReplaces) {
            return false;
        }
        return !hasRun && onBroker > uplink.life().mileage();
    }

    /** Returns whether that takes a new life, and so a new connection. One that has only just begun will do. */
    public boolean catchUp() {
        boolean isUsed = uplink.life().starts() > 1;
        uplink.live(
                isUsed
                        ? new Incarnation(platform.newName(), 1, onBroker)
                        : uplink.life().at(onBroker));
        if (isUsed) {
            platform.log("its state is an older copy, so it begins a new life");
        }
        return isUsed;
    }

    /** Call only once the broker has sent all that it keeps. */
    public void turn() {
        try {
            if (!hasRun) {
                hasRun = true;
                advance();
            }
        } catch (IOException e) {
            platform.log("cannot note that it has connected: " + e.getMessage());
        }
        tell();
    }

    /** From now on, every earlier copy of the state is out of date. */
    public void advance() throws IOException {
        Incarnation next = uplink.life().at(uplink.life().mileage() + 1);
        next.save(platform);
        uplink.live(next);
        tell();
    }

    private void tell() {
        if (onBroker < uplink.life().mileage()) {
            onBroker = uplink.life().mileage();
            Instance self = uplink.self();
            Letter letter = uplink.letter(self.address(), self.name(), Topic.Kind.BEACON, KEY, new Reading(onBroker));
            uplink.publish(uplink.keyring().retained(letter, uplink.keyring().ownKey()));
        }
    }
}
