package dev.tutti.server.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.Home;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.session.Inventory;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.server.Duties;
import dev.tutti.server.Site;
import dev.tutti.server.api.Api;
import dev.tutti.server.layout.Layout;
import dev.tutti.server.layout.Layouts;
import dev.tutti.server.layout.LayoutsTest;
import dev.tutti.server.web.Door;
import dev.tutti.server.web.Token;
import dev.tutti.server.web.Web;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The API over HTTP on a made-up picture of 10,000 instances with five nodes each, and the layout of 1,000 nodes. */
class PictureBenchmark {
    private static final int INSTANCES = 10_000;
    private static final int RUNS = 11;

    @Test
    void tenThousandInstances(@TempDir Path folder) throws IOException, InterruptedException {
        var site = new Site(new Home(folder), "shop", null, List.of(), System.err::println);
        var lookout = new Lookout(site);
        lookout.show(picture(), "");
        Token token = Token.keptIn(folder.resolve("token"));
        var door = new Door(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null, null);
        try (var web = new Web(door, token, site.log());
                var duties = new Duties(site)) {
            new Api("shop", lookout, duties).mount(web, token);
            web.start();
            HttpClient http = HttpClient.newHttpClient();
            for (String path : List.of(
                    "api/instances?offset=9950",
                    "api/instances?q=berlin+0042",
                    "api/instances?q=(%26(site%3Dberlin)(cores%3E%3D2))",
                    "api/deployments/till/summary",
                    "api/deployments/till/nodes/n3",
                    "metrics")) {
                HttpRequest request = HttpRequest.newBuilder(URI.create(web.url() + path))
                        .header("Authorization", "Bearer " + token.secret())
                        .build();
                long[] millis = new long[RUNS];
                int size = 0;
                for (int run = 0; run < RUNS; run++) {
                    long began = System.nanoTime();
                    HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
                    millis[run] = (System.nanoTime() - began) / 1_000_000;
                    assertThat(response.statusCode()).isEqualTo(200);
                    size = response.body().length();
                }
                Arrays.sort(millis);
                System.out.printf("%s: median %d ms, %d bytes%n", path, millis[RUNS / 2], size);
            }
        }
    }

    @Test
    void aThousandNodes() {
        for (int[] shape : new int[][] {{10, 30}, {3, 1}, {1, 1000}}) {
            long began = System.nanoTime();
            Layout layout = Layouts.of(LayoutsTest.diagram(1000, shape[0], shape[1], 1));
            System.out.printf(
                    "1,000 nodes on %d agents, each needing one of the %d before it: %d ms, %d by %d, %d wires%n",
                    shape[0],
                    shape[1],
                    (System.nanoTime() - began) / 1_000_000,
                    layout.width(),
                    layout.height(),
                    layout.wires().size());
        }
    }

    private static Picture picture() {
        var agent = new Address("store", "shop");
        List<Inventory.Item> items = new ArrayList<>();
        List<InstanceStatus> statuses = new ArrayList<>();
        for (int i = 0; i < INSTANCES; i++) {
            String name = "%04d".formatted(i);
            Map<String, String> facts =
                    new TreeMap<>(Map.of("site", i % 7 == 0 ? "berlin" : "lyon", "cores", "" + i % 5));
            IntStream.range(0, 10).forEach(fact -> facts.put("fact" + fact, "value of " + name));
            items.add(new Inventory.Item(new Instance(agent, name), i % 50 > 0, facts, ""));
            List<Status> units = IntStream.range(0, 5)
                    .mapToObj(node -> new Status("n" + node, "n" + node, false, "started", "", "", null, true))
                    .toList();
            statuses.add(new InstanceStatus(
                    agent, name, i % 50 > 0, 1, InstanceStatus.Standing.ARRIVED, units, null, "", List.of()));
        }
        var status = new DeploymentStatus("till", 1, DeploymentStatus.State.DEPLOYED, statuses, true);
        return new Picture(0, "", Map.of("till", status), Map.of(), Map.of(), items);
    }
}
