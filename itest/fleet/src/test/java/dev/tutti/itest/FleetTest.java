package dev.tutti.itest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Tests that share one fleet of the agents a, b and c. They pass on either broker. */
@Tag("fleet")
abstract class FleetTest {
    static final String UPDATE = "policies:\n  - care: {type: tutti.policies.Update, targets: [%s], properties: {%s}}";
    static final LocalFleet FLEET = shared();

    @TempDir
    Path folder;

    App app;

    private boolean disturbed;

    private static LocalFleet shared() {
        var fleet = new LocalFleet("a,b,c");
        Runtime.getRuntime().addShutdownHook(new Thread(fleet::close));
        return fleet;
    }

    @BeforeEach
    void makeApp() {
        app = new App(FLEET, folder);
    }

    @AfterEach
    void bringBack() throws IOException {
        if (disturbed) {
            FLEET.dev("start");
            Await.until(() -> assertThat(FLEET.tutti("agents", "(online=false)", "--json")
                            .ok()
                            .json()
                            .items())
                    .isEmpty());
        }
        app.closeStage();
    }

    void stop(String... names) {
        disturbed = true;
        Stream.of(names).forEach(name -> FLEET.dev("stop", name));
    }

    void kill(String name) {
        disturbed = true;
        FLEET.kill(name);
    }

    void start(String name) {
        FLEET.dev("start", name);
    }

    /** Deploys the model as it stands, so that what follows is an update. */
    App deployed() {
        app.deploy().ok();
        return app.forgetEvents();
    }

    /** db on a; api on b, which reads db's address; web on c, which reads api's. */
    App chain() {
        return app.node("db", "a").client("api", "b", "db").client("web", "c", "api");
    }

    /** All the text in a folder's files and in their names. */
    static String everythingIn(Path folder) throws IOException {
        var text = new StringBuilder();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                text.append(file).append(new String(Files.readAllBytes(file), UTF_8));
            }
        }
        return text.toString();
    }
}
