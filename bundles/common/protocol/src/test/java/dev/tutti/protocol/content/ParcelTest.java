package dev.tutti.protocol.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParcelTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"", "/etc/passwd", "../up", "in/../../up", "in//twice", "."})
    void noPathLeadsOutOfItsFolder(String path) {
        assertThatThrownBy(() -> new Parcel.Item(path, 0, Digests.of(""), false))
                .hasMessageContaining("not a path within");
    }

    @Test
    void unpackingFollowsNoLinkAndTakesNoOtherFileThanIsListed() throws IOException {
        var store = new ChunkStore(Disk.REAL, folder.resolve("chunks"));
        Parcel parcel = Parcel.pack(Map.of("in/file", Files.writeString(folder.resolve("file"), "text")), store);
        Path target = Files.createDirectory(folder.resolve("target"));
        Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
        Path link = Files.createSymbolicLink(target.resolve("in"), elsewhere);
        assertThatThrownBy(() -> parcel.unpack(store, target)).isInstanceOf(FileAlreadyExistsException.class);
        assertThat(elsewhere).isEmptyDirectory();

        Files.delete(link);
        parcel.unpack(store, target);
        var forged = new Parcel(parcel.items(), store.add(out -> out.write("evil".getBytes(UTF_8))));
        assertThatThrownBy(() -> forged.unpack(store, target)).hasMessageContaining("not the file that is listed");
        assertThat(target.resolve("in/file")).hasContent("text");
    }
}
