package dev.tutti.broker;

import dev.tutti.identity.Fleet;
import dev.tutti.protocol.transport.Message;
import java.util.concurrent.ExecutorService;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.message.impl.CoreMessage;
import org.apache.activemq.artemis.core.protocol.mqtt.MQTTUtil;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.impl.AddressInfo;

/**
 * What all clients share. It is used on its one thread only, because Artemis loses a message whose publishing overlaps
 * with a subscription to it.
 */
record Exchange(ActiveMQServer server, Fleet fleet, Retained retained, ExecutorService thread) {
    /** Publishes for a client that is gone. */
    void publishWill(Message will) throws Exception {
        if (will.retained()) {
            retained.put(will);
        }
        var address = SimpleString.of(will.topic());
        server.addOrUpdateAddressInfo(new AddressInfo(address, RoutingType.MULTICAST));
        var message = new CoreMessage(server.getStorageManager().generateID(), will.payload().length + 256);
        message.setAddress(address).setType(CoreMessage.BYTES_TYPE).setDurable(true);
        message.putIntProperty(MQTTUtil.MQTT_QOS_LEVEL_KEY, 1);
        message.getBodyBuffer().writeBytes(will.payload());
        server.getPostOffice().route(message, false);
    }

    /** Forgets the addresses that Artemis made for topics and filters, except those with a subscription. */
    void sweep() throws Exception {
        for (SimpleString address : server.getPostOffice().getAddresses()) {
            if (server.getPostOffice().getDirectBindings(address).isEmpty()) {
                server.removeAddressInfo(address, null);
            }
        }
        // It has an entry for every address that there ever was.
        server.getAddressSettingsRepository().clearCache();
    }
}
