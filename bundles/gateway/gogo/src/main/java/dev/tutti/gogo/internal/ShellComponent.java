package dev.tutti.gogo.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.agent.control.Inspection;
import dev.tutti.api.request.RequestHandler;
import dev.tutti.storage.Json;
import dev.tutti.terminal.wire.Answer;
import dev.tutti.terminal.wire.Call;
import dev.tutti.terminal.wire.ShellSocket;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;

/** The shell's two ways in. Until one is used, all that it costs is a thread that waits on the socket. */
@Component(immediate = true)
public final class ShellComponent implements RequestHandler {
    private final BundleContext context;
    private final ShellSocket socket;
    private @Nullable SocketServer server;
    private @Nullable Gogo gogo;
    private boolean closed;

    /** Optional, since the agent in turn refers to this handler. */
    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    private volatile @Nullable Inspection inspection;

    @Activate
    public ShellComponent(BundleContext context) {
        this.context = context;
        socket = new ShellSocket(Path.of(context.getProperty("tutti.agent.home")));
    }

    @Activate
    void listen() {
        try {
            server = SocketServer.open(socket, (user, call) -> gogo().answer(Way.SOCKET, user, call));
        } catch (IOException e) {
            System.err.println(Instant.now() + " the shell works only through the broker: no socket: " + e);
        }
    }

    @Override
    public String kind() {
        return Call.KIND;
    }

    @Override
    public Map<String, String> answer(String from, Map<String, String> arguments)
            throws IOException, InterruptedException {
        Call call = Json.read(Call.class, arguments.getOrDefault(Call.KIND, "").getBytes(UTF_8));
        Answer answer = gogo().answer(Way.BROKER, from, call);
        return Map.of(Call.KIND, new String(Json.write(answer), UTF_8));
    }

    private synchronized Gogo gogo() throws IOException {
        if (closed) {
            throw new IOException(Sessions.STOPPING);
        } else if (gogo == null) {
            gogo = new Gogo(context, new AgentCommands(this::inspection), new UseJournal(socket.folder()));
        }
        return gogo;
    }

    private Inspection inspection() throws IOException {
        Inspection present = inspection;
        if (present == null) {
            throw new IOException("the agent has not started; `scr:list` may show why");
        }
        return present;
    }

    @Deactivate
    void deactivate() throws IOException, InterruptedException {
        Gogo started;
        synchronized (this) {
            closed = true;
            started = gogo;
        }
        try {
            if (started != null) {
                started.close();
            }
        } finally {
            if (server != null) {
                server.close();
            }
        }
    }
}
