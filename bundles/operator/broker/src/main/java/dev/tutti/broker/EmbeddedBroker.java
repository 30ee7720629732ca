package dev.tutti.broker;

import dev.tutti.identity.MutualTls;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLContext;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.TransportConfiguration;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.WildcardConfiguration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.remoting.impl.netty.NettyAcceptorFactory;
import org.apache.activemq.artemis.core.remoting.impl.netty.TransportConstants;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.impl.ActiveMQServerImpl;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A fleet's broker as a process of its own: Apache Artemis, speaking MQTT 5 over mutual TLS, with or without WebSocket. All that lasts
 * is in {@link Retained}, so it needs no orderly shutdown.
 */
public final class EmbeddedBroker {
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedBroker.class);
    private static final Duration REVIEW = Duration.ofSeconds(1);
    private static final int REVIEWS_PER_SWEEP = 30;

    private EmbeddedBroker() {}

    /** Takes a folder with the fleet file and {@link BrokerSettings}, and runs until it is killed. */
    public static void main(String[] arguments) {
        if (arguments.length != 1) {
            System.err.println("usage: EmbeddedBroker FOLDER");
            System.exit(2);
        }
        try {
            run(Path.of(arguments[0]), Limits.USUAL.storage(), Limits.USUAL.connections());
        } catch (Exception | Error e) {
            System.err.println("The broker cannot run: " + e);
            System.exit(1);
        }
    }

    /** Never returns. It takes the JDK's types alone, for a caller with another class loader. */
    public static void run(Path folder, long storage, int connections) throws Exception {
        Exchange exchange = start(folder, Limits.of(storage, connections));
        System.err.println(
                "The broker listens on " + exchange.admissions().settings().listeners() + ".");
        for (long round = 1; ; round++) {
            Thread.sleep(REVIEW.toMillis());
            boolean sweeping = round % REVIEWS_PER_SWEEP == 0;
            exchange.thread()
                    .submit(() -> {
                        exchange.review();
                        if (sweeping) {
                            exchange.sweep();
                        }
                        return null;
                    })
                    .get();
        }
    }

    static Exchange start(Path folder, Limits limits) throws Exception {
        var admissions = new Admissions(folder, LOG::warn);
        BrokerSettings settings = admissions.settings();
        var tls = new AtomicReference<>(MutualTls.broker(settings.server(), admissions.fleet()));
        Configuration configuration = configuration(folder);
        // Artemis tells WebSocket from plain MQTT by the first bytes, so the acceptors are alike. The main one opens
        // last.
        List<Integer> ports = new ArrayList<>(settings.ports());
        Collections.reverse(ports);
        ports.forEach(port -> configuration.addAcceptorConfiguration(acceptor(settings.bind(), port, tls)));
        ActiveMQServer server = new ActiveMQServerImpl(configuration);
        var exchange = new Exchange(
                server,
                admissions,
                tls,
                new Retained(folder.resolve("retained"), limits.storage()),
                new Crowd(limits),
                Executors.newSingleThreadExecutor());
        server.addProtocolManagerFactory(new FleetProtocol(exchange));
        server.start();
        // Started here, because Artemis would only log a failure to listen.
        for (int port : ports) {
            try {
                server.getRemotingService().getAcceptor("port" + port).start();
            } catch (Exception e) {
                throw new IOException(
                        "cannot listen on " + settings.bind() + ":" + port
                                + ": is the port in use? Is the address this machine's?",
                        e);
            }
        }
        return exchange;
    }

    private static Configuration configuration(Path folder) {
        var configuration = new ConfigurationImpl()
                .setPersistenceEnabled(false)
                .setJMXManagementEnabled(false)
                .setResolveProtocols(false)
                // ClientHandler logs clients in. Artemis would cache logins by subject name, whoever issued them.
                .setSecurityEnabled(false)
                .setWildCardConfiguration(new WildcardConfiguration()
                        .setDelimiter('/')
                        .setSingleWord('+')
                        .setAnyWords('#'))
                .setAddressQueueScanPeriod(-1)
                .setMessageExpiryScanPeriod(-1)
                .setMaxDiskUsage(-1)
                .setCriticalAnalyzer(false)
                .setMqttSubscriptionPersistenceEnabled(false)
                .addAddressSetting("#", everyTopic());
        configuration.setBrokerInstance(folder.toFile());
        return configuration;
    }

    private static AddressSettings everyTopic() {
        return new AddressSettings()
                // When memory runs short a publisher is dropped, and so knows to publish again.
                .setAddressFullMessagePolicy(AddressFullMessagePolicy.FAIL)
                // Left unset, each would draw a warning for every subscription.
                .setDeadLetterAddress(SimpleString.of(""))
                .setExpiryAddress(SimpleString.of(""));
    }

    private static TransportConfiguration acceptor(String bind, int port, AtomicReference<SSLContext> tls) {
        Map<String, Object> parameters = Map.of(
                TransportConstants.HOST_PROP_NAME,
                bind,
                TransportConstants.PORT_PROP_NAME,
                port,
                TransportConstants.PROTOCOLS_PROP_NAME,
                "MQTT",
                TransportConstants.SSL_ENABLED_PROP_NAME,
                true,
                TransportConstants.NEED_CLIENT_AUTH_PROP_NAME,
                true,
                TransportConstants.SSL_CONTEXT_PROP_NAME,
                tls,
                TransportConstants.ENABLED_CIPHER_SUITES_PROP_NAME,
                String.join(",", BrokerSettings.CIPHERS),
                // Artemis garbles a packet that it spreads over several frames.
                TransportConstants.WEB_SOCKET_MAX_FRAME_PAYLOAD_LENGTH,
                Rules.MAX_PACKET,
                TransportConstants.AUTO_START,
                false,
                TransportConstants.REMOTING_THREADS_PROPNAME,
                Runtime.getRuntime().availableProcessors());
        return new TransportConfiguration(
                NettyAcceptorFactory.class.getName(), new HashMap<>(parameters), "port" + port);
    }
}
