package dev.tutti.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.storage.Digests;
import dev.tutti.storage.UnknownFormatException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RetainedTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 7, 12, 15, 20, 30, 45})
    void aFileThatAPowerCutToreIsDropped(int length) throws IOException {
        var retained = new Retained(folder, 1 << 20);
        retained.put(Client.retained("a/torn", "0123456789"), "dev");
        retained.put(Client.retained("a/whole", "kept"), "dev");
        Path file = folder.resolve(Digests.of("a/torn"));
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length));

        assertThat(new Retained(folder, 1 << 20).matching("a/#"))
                .flatMap(kept -> kept.read().stream().map(Client::text).toList())
                .containsExactly("kept");
        assertThat(file).doesNotExist();
    }

    @Test
    void anUnknownFormatIsRefused() throws IOException {
        Files.write(folder.resolve("future"), new byte[] {0, 0, 0, 9});
        assertThatThrownBy(() -> new Retained(folder, 1 << 20)).isInstanceOf(UnknownFormatException.class);
    }
}
