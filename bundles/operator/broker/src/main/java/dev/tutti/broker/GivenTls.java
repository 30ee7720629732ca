package dev.tutti.broker;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLContext;
import org.apache.activemq.artemis.core.remoting.impl.netty.TransportConstants;
import org.apache.activemq.artemis.spi.core.remoting.ssl.SSLContextConfig;
import org.apache.activemq.artemis.spi.core.remoting.ssl.SSLContextFactory;

/** Lets an acceptor take the current {@link SSLContext} in place of key store files. Artemis finds it as a service. */
public final class GivenTls implements SSLContextFactory {
    @Override
    public SSLContext getSSLContext(SSLContextConfig ignored, Map<String, Object> acceptor) {
        var current = (AtomicReference<?>) requireNonNull(acceptor.get(TransportConstants.SSL_CONTEXT_PROP_NAME));
        return (SSLContext) requireNonNull(current.get());
    }

    @Override
    public int getPriority() {
        return Integer.MAX_VALUE;
    }
}
