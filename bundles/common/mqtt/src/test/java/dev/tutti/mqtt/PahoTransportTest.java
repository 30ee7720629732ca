package dev.tutti.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tutti.identity.Certified;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Keys;
import dev.tutti.identity.MutualTls;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.eclipse.paho.mqttv5.common.MqttMessage;
import org.eclipse.paho.mqttv5.common.packet.MqttConnAck;
import org.eclipse.paho.mqttv5.common.packet.MqttConnect;
import org.eclipse.paho.mqttv5.common.packet.MqttPingReq;
import org.eclipse.paho.mqttv5.common.packet.MqttPingResp;
import org.eclipse.paho.mqttv5.common.packet.MqttProperties;
import org.eclipse.paho.mqttv5.common.packet.MqttPubAck;
import org.eclipse.paho.mqttv5.common.packet.MqttPublish;
import org.eclipse.paho.mqttv5.common.packet.MqttWireMessage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What no sound broker does on request, played from a script. The broker module tests against real ones. */
@Timeout(30)
class PahoTransportTest implements Transport.Listener {
    private static final char[] PASSWORD = "secret".toCharArray();
    private static SSLContext brokerTls;
    private static SSLContext clientTls;

    private final BlockingQueue<String> losses = new LinkedBlockingQueue<>();
    private final BlockingQueue<String> passedOver = new LinkedBlockingQueue<>();
    private final MqttProperties limits = new MqttProperties();
    private ServerSocket server;
    private Socket peer;
    private MqttConnect offer;

    @BeforeAll
    static void makeKeys(@TempDir Path folder) throws Exception {
        String options =
                "-genkeypair -keyalg EC -alias k -dname CN=k -ext san=ip:127.0.0.1 -keystore k -storepass secret";
        var keytool = new ProcessBuilder(System.getProperty("java.home") + "/bin/keytool").directory(folder.toFile());
        keytool.command().addAll(List.of(options.split(" ")));
        assertThat(keytool.start().waitFor()).isZero();
        KeyStore store = KeyStore.getInstance(folder.resolve("k").toFile(), PASSWORD);
        String certificate = Keys.encode(store.getCertificate("k").getEncoded());
        var keys = new Keys("", Keys.encode(store.getKey("k", PASSWORD).getEncoded()));
        var own = new Certified(keys, List.of(certificate));
        var fleet = new Fleet(List.of("unused"), certificate, Map.of("dev", certificate));
        brokerTls = MutualTls.broker(own, fleet);
        clientTls = MutualTls.client(own, fleet);
    }

    @BeforeEach
    void listen() throws IOException {
        server = brokerTls.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    @AfterEach
    void everyThreadEnds() throws IOException {
        await().pollInterval(Duration.ofMillis(10))
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .noneMatch(thread -> thread.getName().startsWith("tutti-mqtt")));
        server.close();
        if (peer != null) {
            peer.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mqtt", "tcp", "ws"})
    void thereIsNoInsecureMode(String scheme) {
        assertThatThrownBy(() -> new PahoTransport().connect(dial(scheme), this))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("mqtts://");
    }

    @Test
    void aBrokerThatNeverAcceptsIsGivenUp() {
        var unused = CompletableFuture.runAsync(() -> accept(false));
        assertThatThrownBy(() -> new PahoTransport(Duration.ofSeconds(1)).connect(dial("mqtts"), this))
                .hasMessage("the broker did not answer within 1 s");
        assertThat(losses).isEmpty();
    }

    @Test
    void anInterruptEndsTheDialling() {
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> new PahoTransport().connect(dial("mqtts"), this))
                .isInstanceOf(InterruptedException.class);
    }

    @Test
    void everyConnectionIsACleanSessionUnderANewId() throws Exception {
        connect().close();
        String first = offer.getClientId();
        peer.close();
        connect().close();
        assertThat(offer.getClientId()).hasSizeGreaterThan(20).isNotEqualTo(first);
        assertThat(offer.isCleanStart()).isTrue();
        assertThat(offer.getProperties().getSessionExpiryInterval()).isNull();
    }

    @Test
    void aWaitingRetainedMessageGivesWayToANewerOneAndTheRestKeepTheirOrder() throws Exception {
        limits.setReceiveMaximum(1);
        try (Connection connection = connect()) {
            CompletableFuture<Void> sent = connection.publish(message("state", "sent", true));
            MqttWireMessage packet = read();
            List<CompletableFuture<Void>> results = Stream.of(
                            message("state", "stale", true),
                            message("event", "1", false),
                            message("event", "2", false),
                            message("state", "newest", true))
                    .map(connection::publish)
                    .toList();
            assertThat(sent).isNotDone();
            for (String expected : List.of("1", "2", "newest")) {
                write(new MqttPubAck(0, packet.getMessageId(), null));
                packet = read();
                assertThat(packet.getPayload()).asString(UTF_8).isEqualTo(expected);
            }
            assertThat(results.get(0)).isNotDone();
            write(new MqttPubAck(0, packet.getMessageId(), null));
            results.forEach(CompletableFuture::join);
        }
    }

    @Test
    void anIdleConnectionPingsAndASilentBrokerIsLost() throws Exception {
        limits.setServerKeepAlive(1);
        Connection connection = connect();
        assertThat(read()).isInstanceOf(MqttPingReq.class);
        write(new MqttPingResp());
        assertThat(read()).isInstanceOf(MqttPingReq.class);
        assertThat(losses.take()).isEqualTo("the broker has stopped answering");
        connection.close();
    }

    @Test
    void closingIsPromptWhileTheBrokerReadsNothing() throws Exception {
        Connection connection = connect();
        List<CompletableFuture<Void>> results = IntStream.range(0, 20)
                .mapToObj(i -> connection.publish(new Message("t", new byte[Message.MAX_BYTES], false)))
                .toList();
        peer.getInputStream().read();
        assertThat(CompletableFuture.runAsync(connection::close)).succeedsWithin(Duration.ofSeconds(2));
        assertThat(results).allSatisfy(result -> assertThatThrownBy(result::get).hasCauseInstanceOf(IOException.class));
        assertThat(losses).isEmpty();
    }

    @Test
    void aMessageOverTheBrokersLimitEndsTheConnection() throws Exception {
        limits.setMaximumPacketSize(100L);
        assertThatThrownBy(connect().publish(message("t", "x".repeat(100), true))::get)
                .hasMessageContaining("too large");
        assertThat(losses.take()).contains("the limit is 100 bytes");
    }

    @Test
    void aPacketOverOurLimitIsNotRead() throws Exception {
        connect();
        peer.getOutputStream().write(new byte[] {0x40, -1, -1, -1, 0x7f});
        assertThat(losses.take()).contains("too large");
    }

    @Test
    void aMessageThatIsOversizedOrHasAnOddTopicIsAcknowledgedAndTheConnectionGoesOn() throws Exception {
        connect();
        var large = new MqttPublish("large", new MqttMessage(new byte[3 * Message.MAX_BYTES], 1, true, null), null);
        large.setMessageId(7);
        write(large);
        assertThat(read())
                .isInstanceOf(MqttPubAck.class)
                .extracting(MqttWireMessage::getMessageId)
                .isEqualTo(7);
        assertThat(passedOver).containsExactly("large");
        // Its topic has a control character, and its one property is unknown.
        peer.getOutputStream().write(new byte[] {0x30, 8, 0, 2, 't', 1, 2, 0x7f, 0, 'x'});
        assertThat(losses.take()).contains("cannot take t");
    }

    @Override
    public void oversized(String topic) {
        passedOver.add(topic);
    }

    @Test
    void aListenerThatThrowsEndsTheConnection() throws Exception {
        connect();
        write(new MqttPublish("t", new MqttMessage(new byte[1]), null));
        assertThat(losses.take()).contains("cannot take t");
    }

    @Override
    public void received(Message message) {
        throw new IllegalStateException("cannot take " + message.topic());
    }

    @Override
    public void lost(String reason) {
        losses.add(reason);
    }

    private static Message message(String topic, String text, boolean retained) {
        return new Message(topic, text.getBytes(UTF_8), retained);
    }

    private Transport.Dial dial(String scheme) {
        return new Transport.Dial(URI.create(scheme + "://127.0.0.1:" + server.getLocalPort()), clientTls, null);
    }

    private Connection connect() throws Exception {
        CompletableFuture<Void> accepted = CompletableFuture.runAsync(() -> accept(true));
        Connection connection = new PahoTransport().connect(dial("mqtts"), this);
        accepted.get();
        return connection;
    }

    private void accept(boolean answer) {
        try {
            peer = server.accept();
            offer = (MqttConnect) read();
            if (answer) {
                write(new MqttConnAck(false, 0, limits));
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private MqttWireMessage read() throws Exception {
        return Wire.read(new DataInputStream(peer.getInputStream()));
    }

    private void write(MqttWireMessage packet) throws Exception {
        peer.getOutputStream().write(packet.serialize());
    }
}
