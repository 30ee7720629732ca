package dev.tutti.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tutti.client.RefusedException;
import dev.tutti.server.live.NoAnswerException;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The HTTP server. Each request has a thread to itself, and the door caps how many there are. */
public final class Web implements AutoCloseable {
    private static final Map<String, String> SAFETY = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "same-origin",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "Cache-Control",
            "no-store");

    /** A {@link Refusal} gives its own status, and a {@link RefusedException} gives 409. */
    public interface Handler {
        Response handle(Request request) throws IOException, InterruptedException;
    }

    private record Route(String method, List<String> path, Predicate<String> admits, Handler handler) {
        @Nullable
        Map<String, String> match(List<String> asked) {
            Map<String, String> parts = new HashMap<>();
            for (int i = 0; i < path.size() && asked.size() == path.size(); i++) {
                String step = path.get(i);
                if (step.startsWith("{")) {
                    parts.put(
                            step.substring(1, step.length() - 1),
                            URLDecoder.decode(asked.get(i).replace("+", "%2B"), UTF_8));
                } else if (!step.equals(asked.get(i))) {
                    return null;
                }
            }
            return asked.size() == path.size() ? parts : null;
        }
    }

    private final Door door;
    private final Token token;
    private final Consumer<String> log;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Route> routes = new CopyOnWriteArrayList<>();

    /** Takes the port at once, and answers from {@link #start} on. */
    public Web(Door door, Token token, Consumer<String> log) throws IOException {
        this.door = door;
        this.token = token;
        this.log = log;
        server = door.open();
        server.setExecutor(threads);
        server.createContext("/", this::serve);
    }

    /** Needs the token. A path may have parts, as in <code>/api/deployments/{id}</code>. */
    public void route(String method, String path, Handler handler) {
        routes.add(new Route(method, steps(path), token::isIn, handler));
    }

    /** Needs the token, or this other one. */
    public void routeAlsoFor(Token other, String method, String path, Handler handler) {
        routes.add(new Route(method, steps(path), given -> token.isIn(given) || other.isIn(given), handler));
    }

    /** For anyone who can reach the port. */
    public void routeWithoutToken(String method, String path, Handler handler) {
        routes.add(new Route(method, steps(path), anyone -> true, handler));
    }

    public void start() {
        server.start();
    }

    /** Ends in a slash. */
    public String url() throws IOException {
        return door.url(server.getAddress().getPort());
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Response response = answer(exchange);
            SAFETY.forEach(exchange.getResponseHeaders()::set);
            response.headers().forEach(exchange.getResponseHeaders()::set);
            boolean bare = response.status() == 304
                    || response.body().length == 0
                    || exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(response.status(), bare ? -1 : response.body().length);
            if (!bare) {
                exchange.getResponseBody().write(response.body());
            }
        }
    }

    private Response answer(HttpExchange exchange) throws IOException {
        try {
            return dispatch(exchange);
        } catch (Refusal e) {
            return Response.error(e.status(), String.valueOf(e.getMessage()));
        } catch (RefusedException e) {
            return Response.error(409, String.valueOf(e.getMessage()));
        } catch (NoAnswerException e) {
            return Response.error(503, String.valueOf(e.getMessage()));
        } catch (InterruptedException e) {
            return Response.error(503, "the server is stopping");
        } catch (IOException | RuntimeException e) {
            log.accept(
                    exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath() + ": " + e);
            return Response.error(500, "the server has failed; its log says why");
        }
    }

    private Response dispatch(HttpExchange exchange) throws IOException, InterruptedException {
        var plain = new Request(exchange, Map.of());
        door.check(plain.header("Host"), plain.header("Origin"));
        String method = exchange.getRequestMethod().equals("HEAD") ? "GET" : exchange.getRequestMethod();
        List<String> path = steps(exchange.getRequestURI().getRawPath());
        Set<String> allowed = new TreeSet<>();
        for (Route route : routes) {
            Map<String, String> parts = route.match(path);
            if (parts == null) {
                continue;
            }
            if (!route.method().equals(method)) {
                allowed.add(route.method());
            } else if (!route.admits().test(plain.header("Authorization"))) {
                return Response.error(
                                401, "this needs the token that `tutti serve` prints, as Authorization: Bearer TOKEN")
                        .withHeader("WWW-Authenticate", "Bearer");
            } else {
                return route.handler().handle(new Request(exchange, parts));
            }
        }
        String methods = String.join(", ", allowed);
        return allowed.isEmpty()
                ? Response.error(404, "there is nothing at this address")
                : Response.error(405, "this address takes " + methods).withHeader("Allow", methods);
    }

    private static List<String> steps(String path) {
        return List.of(path.split("/", -1));
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
