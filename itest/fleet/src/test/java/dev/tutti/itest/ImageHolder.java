package dev.tutti.itest;

import dev.tutti.identity.Credentials;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Keys;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.bootstrap.Application;
import dev.tutti.protocol.bootstrap.Bootstrap;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.protocol.trust.Directories;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.protocol.trust.Login;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Has an image's bootstrap identity, and says with it what no agent would. */
final class ImageHolder implements AutoCloseable {
    final Keyring keyring;
    final BlockingQueue<Message> heard = new LinkedBlockingQueue<>();
    private final Connection connection;

    ImageHolder(Path image) throws IOException, InterruptedException {
        Bootstrap bootstrap = Json.read(Bootstrap.class, image.resolve(Bootstrap.FILE));
        Fleet fleet = Fleet.readFrom(image);
        keyring = new Keyring(
                new Credentials(bootstrap.name(), bootstrap.signing(), List.of(), Keys.generate(), List.of()),
                fleet,
                Directories.NONE,
                new Keyring.Store(Disk.REAL, image.resolve(Directories.FILE), image.resolve("none"), line -> {}));
        connection = new Login(new PahoTransport(), keyring, () -> null)
                .connect(URI.create(fleet.brokers().get(0)), new Transport.Listener() {
                    @Override
                    public void received(Message message) {
                        heard.add(message);
                    }

                    @Override
                    public void lost(String reason) {}
                });
    }

    Application apply(String name) throws IOException {
        Keys signing = Keys.generate();
        return apply(name, signing.publicKey(), keyring.ownKey(), signing);
    }

    Application apply(String name, String signingKey, String ownKey, Keys signer) throws IOException {
        var application = new Application(
                keyring.self().toString(), name, Map.of(), Map.of("hostname", "one\nline"), signingKey, ownKey);
        send(
                application.topic(),
                application.signedWith(signer),
                keyring.keyOf(keyring.self().address().admins()));
        return application;
    }

    void send(Topic topic, Record document, String recipientKey) {
        publish(keyring.retained(new Letter(topic, Stamp.NONE, document), recipientKey));
    }

    void publish(Message message) {
        connection.publish(message).join();
    }

    void subscribe(String filter) {
        connection.subscribe(List.of(filter)).join();
    }

    @Override
    public void close() {
        connection.close();
    }
}
