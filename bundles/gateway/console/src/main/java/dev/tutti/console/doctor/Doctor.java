package dev.tutti.console.doctor;

import dev.tutti.identity.Fleet;
import dev.tutti.protocol.transport.OutboundSocket;
import dev.tutti.protocol.trust.Keyring;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs all checks, the slow ones side by side, and tells of them in the order in which to mend them. */
public final class Doctor {
    public static final Path SERVICE_FOLDER = Path.of("/var/lib/tutti");

    private static final Duration LONGEST = Duration.ofSeconds(90);

    private final List<Finding> findings = new ArrayList<>();
    private final Consumer<Finding> listener;
    private final long begun = System.nanoTime();

    private Doctor(Consumer<Finding> listener) {
        this.listener = listener;
    }

    /** {@code listener} is told of each finding as it is made. */
    public static List<Finding> examine(Path home, Consumer<Finding> listener)
            throws IOException, InterruptedException {
        var doctor = new Doctor(listener);
        doctor.examine(Service.of(home));
        return doctor.findings;
    }

    private void examine(Service service) throws InterruptedException {
        var programs = new Programs(service.variables());
        var engines = Errand.start(programs::engines);
        var ansible = Errand.start(() -> List.of(programs.ansible()));
        var papers = new Papers(service.sources());
        tell(new Folder(service.home()).findings());
        tell(papers.findings());
        OutboundSocket.follow(() -> service.under(papers.site()));
        Fleet fleet = papers.fleet();
        if (fleet != null) {
            examine(fleet, papers.keyring());
        }
        tell(List.of(programs.tools()));
        tell(resultOf("containers", engines));
        tell(resultOf("ansible", ansible));
    }

    /** Certificates come last, because the broker may have news of them. */
    private void examine(Fleet fleet, @Nullable Keyring keyring) throws InterruptedException {
        List<Route> routes = fleet.brokers().stream()
                .map(url -> new Route(URI.create(url), keyring))
                .toList();
        List<List<Finding>> results = new ArrayList<>();
        for (Errand<List<Finding>> walk :
                routes.stream().map(route -> Errand.start(route::walk)).toList()) {
            results.add(resultOf("broker", walk));
        }
        boolean anyWorks = results.stream().anyMatch(each -> each.stream().noneMatch(Finding::isFailure));
        results.forEach(
                each -> tell(anyWorks ? each.stream().map(Finding::softened).toList() : each));
        var dates = new Dates(fleet, keyring);
        tell(List.of(dates.clock(
                routes.stream().flatMap(route -> route.certificate().stream()).toList())));
        if (keyring != null) {
            tell(dates.own(keyring, routes.stream().anyMatch(Route::wasHeard)));
        }
    }

    private List<Finding> resultOf(String check, Errand<List<Finding>> errand) throws InterruptedException {
        try {
            return errand.result(LONGEST.minusNanos(System.nanoTime() - begun));
        } catch (IOException e) {
            return List.of(
                    Finding.failed(check, "the check did not finish: " + e.getMessage(), "run the doctor again"));
        }
    }

    private void tell(List<Finding> more) {
        findings.addAll(more);
        more.forEach(listener);
    }
}
