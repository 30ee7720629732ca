package dev.tutti.itest;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Tests that change what an organisation allows, so each class has a fleet of its own: a, and c@other. */
@Tag("fleet")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class PartnersTest {
    LocalFleet fleet;
    Path folder;
    App app;

    @BeforeAll
    void up() {
        fleet = new LocalFleet("a,c@other");
    }

    @AfterAll
    void down() {
        fleet.close();
    }

    @BeforeEach
    void makeApp(@TempDir Path fresh) {
        folder = fresh;
        app = new App(fleet, folder);
    }
}
