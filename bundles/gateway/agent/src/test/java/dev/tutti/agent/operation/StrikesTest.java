package dev.tutti.agent.operation;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.api.operation.OperationFailedException;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StrikesTest {
    @TempDir
    Path folder;

    @BeforeEach
    void endFiveTimesDuringOneOperation() throws OperationFailedException, IOException {
        for (int life = 0; life < 5; life++) {
            Strikes strikes = startedIn("this boot");
            strikes.begin("another with a long name");
            strikes.begin("fatal");
            strikes.end("another with a long name");
        }
    }

    @Test
    void onlyThatOperationIsRefused() throws IOException {
        Strikes strikes = startedIn("this boot");

        assertThatThrownBy(() -> strikes.begin("fatal")).hasMessageContaining("has ended 5 times");
        assertThatCode(() -> strikes.begin("another with a long name")).doesNotThrowAnyException();
    }

    @Test
    void itMayBeTriedAgainOnceItHasFailed() throws IOException {
        startedIn("this boot").end("fatal");

        assertThatCode(() -> startedIn("this boot").begin("fatal")).doesNotThrowAnyException();
    }

    @Test
    void aRebootForgivesIt() {
        assertThatCode(() -> startedIn("the next boot").begin("fatal")).doesNotThrowAnyException();
    }

    private Strikes startedIn(String boot) throws IOException {
        return new Strikes(folder.resolve("strikes"), boot);
    }
}
