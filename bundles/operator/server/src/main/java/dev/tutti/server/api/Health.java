package dev.tutti.server.api;

import dev.tutti.client.summary.Shapes;
import dev.tutti.server.Duties;
import dev.tutti.server.live.Lookout;
import dev.tutti.server.web.Request;
import dev.tutti.server.web.Response;
import dev.tutti.server.web.Web;
import java.io.IOException;
import java.util.List;

/** Whether the server can do its work. It needs no token, so it names what fails and not why. */
record Health(Lookout lookout, Duties duties) implements Web.Handler {

    @Override
    public Response handle(Request request) throws IOException {
        boolean live = lookout.picture().isLive();
        List<String> failing = List.copyOf(duties.troubles().keySet());
        String status = !live ? "down" : failing.isEmpty() ? "ok" : "degraded";
        return Response.json(Shapes.object("status", status, "broker", live, "failing", failing))
                .withStatus(live ? 200 : 503);
    }
}
