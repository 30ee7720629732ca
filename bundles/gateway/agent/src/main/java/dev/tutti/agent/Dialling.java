package dev.tutti.agent;

import dev.tutti.agent.plugin.Switchboard;
import dev.tutti.protocol.transport.Link;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.protocol.trust.Login;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps one link to the broker, over whichever transport is to get the work. */
final class Dialling implements AutoCloseable {
    static final String TRANSPORT = "transport";

    private final Keyring keyring;
    private final Agent agent;
    private final AgentThread thread;
    private Switchboard.@Nullable Lease<Transport> transport;
    private @Nullable Link link;
    private boolean closed;

    Dialling(Keyring keyring, Agent agent, AgentThread thread) {
        this.keyring = keyring;
        this.agent = agent;
        this.thread = thread;
    }

    synchronized void follow(Switchboard switchboard) {
        Switchboard.Lease<Transport> wanted = closed ? null : switchboard.take(Transport.class, List.of(TRANSPORT));
        if (wanted != null && wanted.equals(transport)) {
            wanted.close();
            return;
        }
        hangUp();
        transport = wanted;
        dial();
    }

    /** Makes a new link, to the brokers that the keyring has now. */
    synchronized void startOver() {
        endLink("it is trying another way to the broker");
        dial();
    }

    private void dial() {
        if (transport != null) {
            Link.Sink sink = event -> thread.postWhenThereIsRoom(
                    event instanceof LinkEvent.Received received
                            ? received.message().payload().length
                            : 0,
                    () -> agent.handle(event));
            var current = new Link(
                    new Login(transport.service(), keyring, agent::will),
                    keyring.fleet().brokers(),
                    sink);
            thread.post(() -> agent.onRenewal(current::redial));
            link = current;
        }
    }

    private void endLink(String reason) {
        if (link != null) {
            link.close();
            link = null;
            thread.post(() -> agent.handle(new LinkEvent.Down(reason)));
        }
    }

    private void hangUp() {
        endLink("the transport has gone");
        if (transport != null) {
            transport.close();
            transport = null;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        hangUp();
    }
}
