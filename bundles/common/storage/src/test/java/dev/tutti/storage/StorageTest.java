package dev.tutti.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StorageTest {
    public record Part(String name, long size, @Nullable Integer code) {}

    public record Whole(
            List<Part> parts,
            Map<String, Part> byName,
            Map<String, Long> sizes,
            @Nullable Part spare) {}

    public record Beanlike(long issued, boolean isNew, String getter) {}

    @TempDir
    Path folder;

    @Test
    void nestedRecordsComeBackEqual() throws IOException {
        var part = new Part("größe \"1\"\n", Long.MAX_VALUE, null);
        var whole = new Whole(List.of(part), Map.of("a", new Part("", 0, 3)), Map.of("small", 1L), null);

        assertThat(Json.read(Whole.class, Json.write(whole))).isEqualTo(whole);
    }

    @Test
    void componentsThatAreNamedLikeGettersComeBackToo() throws IOException {
        var beanlike = new Beanlike(5, true, "g");
        assertThat(Json.read(Beanlike.class, Json.write(beanlike))).isEqualTo(beanlike);
    }

    @Test
    void anUnknownFormatIsRefusedByName() throws IOException {
        Path file = Files.writeString(folder.resolve("part.json"), "{\"format\":7,\"data\":{}}");

        assertThatThrownBy(() -> Json.read(Part.class, file))
                .isInstanceOf(UnknownFormatException.class)
                .hasMessageContainingAll("part.json", "format version 7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[]", "{\"format\":1}", "{\"format\":1,\"data\":null}", "{\"format\":1,\"data\":{\"na"})
    void damageIsAnIoException(String json) {
        assertThatThrownBy(() -> Json.read(Part.class, json.getBytes(UTF_8))).isInstanceOf(IOException.class);
    }

    @Test
    void whatIsWrittenIsForItsOwnerAlone() throws IOException {
        Path file = folder.resolve("keys/private");
        Disk.REAL.replace(file, new byte[] {1});
        Disk.REAL.replace(file, new byte[] {2});
        Disk.REAL.append(file, new byte[] {3});

        assertThat(file).hasBinaryContent(new byte[] {2, 3});
        assertThat(Disk.list(file.getParent())).containsExactly(file);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file.getParent())))
                .isEqualTo("rwx------");
    }

    @Test
    void writersAtOnceEachLeaveAWholeFileAndClearWhatACrashHasLeft() throws Exception {
        Path file = folder.resolve("shared");
        Files.setLastModifiedTime(Files.createFile(folder.resolve("shared.1.new")), FileTime.fromMillis(1_000));
        Disk.REAL.replace(file, new byte[1]);
        List<Callable<String>> writes = Stream.of("a", "b".repeat(9_000), "c".repeat(20), "d".repeat(300))
                .<Callable<String>>map(text -> () -> {
                    for (int round = 0; round < 10; round++) {
                        Disk.REAL.replace(file, text.getBytes(UTF_8));
                        assertThat(Files.readString(file)).matches("a|b{9000}|c{20}|d{300}");
                    }
                    return text;
                })
                .toList();
        ExecutorService writers = Executors.newCachedThreadPool();
        for (Future<String> write : writers.invokeAll(writes)) {
            write.get();
        }
        writers.shutdown();
        assertThat(Disk.list(folder)).containsExactly(file);
    }

    @Test
    void deletingFollowsNoLink() throws IOException {
        Path kept = folder.resolve("kept/file");
        Disk.REAL.write(kept, new byte[1]);
        Path doomed = Files.createDirectory(folder.resolve("doomed"));
        Files.createSymbolicLink(doomed.resolve("link"), kept.getParent());

        Disk.REAL.delete(doomed);

        assertThat(doomed).doesNotExist();
        assertThat(kept).exists();
    }
}
