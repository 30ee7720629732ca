package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * Times one server's calls and pages for one input. Each is given by its pattern, whose parts are filled in with the
 * deployment's id and the node {@code n0}.
 */
record Visitor(Served server, Browser browser, Timetable table, String input, String id) {
    private static final int RUNS = 5;

    /** Milliseconds from the start of the navigation to the first frame after the page has all its content. */
    private static final String DRAWN = """
            new Promise(done => {
              const look = () => document.querySelector('main ' + arguments[0]) && !document.querySelector('main .loading')
                ? requestAnimationFrame(() => setTimeout(() => done(performance.now())))
                : setTimeout(look, 5);
              look();
            })""";

    Visitor about(String otherInput, String otherId) {
        return new Visitor(server, browser, table, otherInput, otherId);
    }

    /** The median of a few. */
    Visitor calls(String... routes) {
        for (String route : routes) {
            note(
                    route,
                    "",
                    Chains.median(Stream.generate(() -> get(route)).limit(RUNS).toList()));
        }
        return this;
    }

    /** For what the server keeps once it has worked it out. */
    Visitor first(String route) {
        note(route, ", the first time", get(route));
        return this;
    }

    Visitor post(String route, String body) {
        note(route, "", Chains.seconds(() -> check(server.post(filled(route), body))));
        return this;
    }

    /** The page is loaded afresh, and is done once it has an element that the selector matches. */
    Visitor page(String route, String selector) {
        browser.open(server.url + "static/mark.svg");
        browser.value("localStorage.setItem('tutti.token', arguments[0])", server.token);
        browser.open(server.url + filled(route));
        note(route, "", Double.parseDouble(browser.value(DRAWN, selector)) / 1_000);
        assertThat(browser.complaints()).isEmpty();
        return this;
    }

    /** From the call of the webhook until the server has applied the commit. */
    Visitor round(String what, String commit) {
        table.reach("/hooks/git");
        table.add("`/hooks/git`, " + what, input, Chains.seconds(() -> {
            assertThat(Hooks.asGitHub(server)).isEqualTo(202);
            closely(() -> {
                Tree git = server.get("/api/git");
                assertThat(git.text("commit") + git.text("state")).as("%s", git).isEqualTo(commit + "applied");
            });
        }));
        return this;
    }

    static void closely(Runnable assertion) {
        await().atMost(Duration.ofMinutes(5))
                .pollInterval(Duration.ofMillis(20))
                .untilAsserted(assertion::run);
    }

    private double get(String route) {
        return Chains.seconds(() -> check(server.send(server.request(filled(route)))));
    }

    private static void check(HttpResponse<String> response) {
        assertThat(response.statusCode())
                .as("%s: %s", response.uri(), response.body())
                .isEqualTo(200);
    }

    private String filled(String route) {
        return route.replaceAll("\\{id}|:id", id).replaceAll("\\{\\w+}|:\\w+", "n0");
    }

    private void note(String route, String remark, double seconds) {
        table.reach(route.split("\\?", 2)[0]);
        table.add(
                "`" + route.replaceFirst("^(/api|#)/deployments/(\\{id}|:id)/", "$1/…/") + "`" + remark,
                input,
                seconds);
    }
}
