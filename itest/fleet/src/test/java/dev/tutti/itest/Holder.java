package dev.tutti.itest;

import dev.tutti.client.Home;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Instance;
import dev.tutti.identity.MutualTls;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.protocol.Envelopes;
import dev.tutti.protocol.JoseEnvelopes;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.protocol.trust.Directories;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Whoever has one folder's credentials, and writes their own client. It hears all that the broker lets it. */
final class Holder implements Transport.Listener, AutoCloseable {
    final Credentials credentials;
    final Envelopes envelopes;
    final List<Message> heard = new CopyOnWriteArrayList<>();

    private final Fleet fleet;
    private final Directories directories;
    private Connection connection;

    Holder(LocalFleet local, Path folder) throws IOException, GeneralSecurityException {
        fleet = Fleet.readFrom(local.home());
        directories = new Home(local.home()).directories();
        credentials = Credentials.readFrom(folder);
        envelopes = new JoseEnvelopes(credentials, fleet);
    }

    Instance self() {
        return credentials.instance();
    }

    void connect() throws Exception {
        connection = new PahoTransport()
                .connect(
                        new Transport.Dial(
                                URI.create(fleet.brokers().get(0)),
                                MutualTls.client(credentials.signing(), fleet),
                                null),
                        this);
    }

    void listenToAll() throws Exception {
        connection.subscribe(List.of("#")).get();
    }

    /** Signed with this holder's key, whoever the topic says that it is from. */
    Message sign(Topic topic, Stamp stamp, Record document) {
        return envelopes.passing(
                new Letter(topic, stamp, document),
                directories.epochOf(topic.to()).key());
    }

    void publish(Message message) throws Exception {
        connection.publish(message).get();
    }

    /** Those of the messages that its keys open. */
    List<Letter> open(List<Message> messages) {
        List<Letter> letters = new ArrayList<>();
        for (Message message : messages) {
            try {
                letters.add(envelopes.open(message));
            } catch (IOException closed) {
                // It is for someone else, or no envelope.
            }
        }
        return letters;
    }

    @Override
    public void received(Message message) {
        heard.add(message);
    }

    @Override
    public void lost(String reason) {}

    @Override
    public void close() {
        if (connection != null) {
            connection.close();
        }
    }
}
