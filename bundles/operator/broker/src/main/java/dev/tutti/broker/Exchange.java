package dev.tutti.broker;

import dev.tutti.identity.Address;
import dev.tutti.identity.MutualTls;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.SignedDirectory;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.activemq.artemis.api.core.ActiveMQAddressDoesNotExistException;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.message.impl.CoreMessage;
import org.apache.activemq.artemis.core.protocol.mqtt.MQTTUtil;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.impl.AddressInfo;
import org.apache.activemq.artemis.spi.core.remoting.Acceptor;

/**
 * What all clients share. It is used on its one thread only, because Artemis loses a message whose publishing overlaps
 * with a subscription to it.
 *
 * @param tls what the acceptors take when they are reloaded
 */
record Exchange(
        ActiveMQServer server,
        Admissions admissions,
        AtomicReference<SSLContext> tls,
        Retained retained,
        Crowd crowd,
        ExecutorService thread) {
    /** Publishes for a client that is gone. */
    void publishWill(Message will, String organisation) throws Exception {
        if (!will.retained() || retained.put(will, organisation)) {
            route(will);
        }
    }

    private void route(Message message) throws Exception {
        var address = SimpleString.of(message.topic());
        server.addOrUpdateAddressInfo(new AddressInfo(address, RoutingType.MULTICAST));
        var core = new CoreMessage(server.getStorageManager().generateID(), message.payload().length + 256);
        core.setAddress(address).setType(CoreMessage.BYTES_TYPE).setDurable(true);
        core.putIntProperty(MQTTUtil.MQTT_QOS_LEVEL_KEY, 1);
        core.getBodyBuffer().writeBytes(message.payload());
        server.getPostOffice().route(core, false);
    }

    /** What a new subscription is sent. */
    List<Replay.Kept> keptFor(String filter) {
        Stream<Replay.Kept> directories = admissions.directories().all().stream()
                .filter(each -> Rules.covers(Topic.DIRECTORY, filter)
                        && Rules.covers(filter, messageOf(each).topic()))
                .map(each -> () -> Optional.of(messageOf(each)));
        return Stream.concat(directories, retained.matching(filter).stream()).toList();
    }

    /** The broker keeps the newest of each issuer itself, so that nobody can clear one or put an older in its place. */
    void takeDirectory(byte[] payload) throws Exception {
        Directories before = admissions.directories();
        if (admissions.learn(payload)) {
            announceNewsSince(before);
            crowd.all().forEach(ClientHandler::review);
        }
    }

    private void announceNewsSince(Directories before) throws Exception {
        for (SignedDirectory each : admissions.directories().all()) {
            if (!before.all().contains(each)) {
                route(messageOf(each));
            }
        }
    }

    private static Message messageOf(SignedDirectory directory) {
        return directory.messageFrom(Address.operatorsOf(directory.organisation()));
    }

    /** Takes up what has changed in the folder, and drops those who may not stay. */
    void review() throws Exception {
        Directories before = admissions.directories();
        if (admissions.refresh()) {
            tls.set(MutualTls.broker(admissions.settings().server(), admissions.fleet()));
            // This leaves their connections open.
            server.getRemotingService().getAcceptors().values().forEach(Acceptor::reload);
            announceNewsSince(before);
        }
        crowd.all().forEach(ClientHandler::review);
    }

    /** Makes room for a message, before Artemis would drop whoever publishes next. */
    void relieve() {
        crowd.straggler(server.getPagingManager().getGlobalSize()).ifPresent(ClientHandler::dropAsTooSlow);
    }

    /** Forgets the addresses that Artemis made for topics and filters, except those with a subscription. */
    void sweep() throws Exception {
        for (SimpleString address : server.getPostOffice().getAddresses()) {
            if (server.getPostOffice().getDirectBindings(address).isEmpty()) {
                forget(address);
            }
        }
        // It has an entry for every address that there ever was.
        server.getAddressSettingsRepository().clearCache();
    }

    private void forget(SimpleString address) throws Exception {
        try {
            server.removeAddressInfo(address, null);
        } catch (ActiveMQAddressDoesNotExistException gone) {
            // Artemis may list a filter whose address it has removed by itself.
        }
    }
}
