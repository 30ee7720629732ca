package dev.tutti.broker;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import javax.net.ssl.SSLContext;
import org.apache.activemq.artemis.core.remoting.impl.netty.TransportConstants;
import org.apache.activemq.artemis.spi.core.remoting.ssl.SSLContextConfig;
import org.apache.activemq.artemis.spi.core.remoting.ssl.SSLContextFactory;

/** Lets an acceptor take a ready {@link SSLContext} in place of key store files. Artemis finds it as a service. */
public final class GivenTls implements SSLContextFactory {
    @Override
    public SSLContext getSSLContext(SSLContextConfig ignored, Map<String, Object> acceptor) {
        return (SSLContext) requireNonNull(acceptor.get(TransportConstants.SSL_CONTEXT_PROP_NAME));
    }

    @Override
    public int getPriority() {
        return Integer.MAX_VALUE;
    }
}
