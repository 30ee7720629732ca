package dev.tutti.tosca;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsarTest {
    private static final byte[] TEMPLATE =
            (Models.TOSCA_2 + "service_template: {node_templates: {}, outputs: {o: 1}}").getBytes(UTF_8);

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatIsPackedCanBeReadPackedOrUnpacked(boolean compress) throws Exception {
        byte[] csar = pack(compress);
        Path unpacked = folder.resolve("out");
        Csar.unpack(new ByteArrayInputStream(csar), unpacked);

        assertThat(unpacked.resolve("service.yaml")).hasContent("a playbook");
        assertThat(Models.read(unpacked, Inputs.NONE).outputs()).containsOnlyKeys("o");
        assertThat(Models.read(Files.write(folder.resolve("a.csar"), csar), Inputs.NONE)
                        .outputs())
                .containsOnlyKeys("o");
        assertThat(new String(csar, US_ASCII).contains("a playbook")).isEqualTo(!compress);
    }

    @Test
    void theBytesAreTheSameInEveryTimeZone() throws Exception {
        byte[] here = pack(true);
        TimeZone zone = TimeZone.getDefault();
        try {
            TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
            assertThat(pack(true)).isEqualTo(here);
        } finally {
            TimeZone.setDefault(zone);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"../escaped", "a/../../escaped", "link/escaped", "link/deeper/escaped"})
    void noEntryLandsOutsideTheFolder(String name) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry(name));
        }
        Path out = Files.createDirectory(folder.resolve("out"));
        Files.createSymbolicLink(out.resolve("link"), folder);

        assertThatThrownBy(() -> Csar.unpack(new ByteArrayInputStream(bytes.toByteArray()), out))
                .hasMessageContaining("outside");
        assertThat(folder.toFile().list()).containsExactly("out");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10, 16_370, 16_384, 100_000})
    void forTransferATemplateAltersNoOtherByteAndComesBack(int padding) throws Exception {
        String template = new String(TEMPLATE, UTF_8) + "\n#" + "x".repeat(padding);
        String packed = packForTransfer(template);
        Path unpacked = folder.resolve("out");
        Csar.unpack(new ByteArrayInputStream(packed.getBytes(ISO_8859_1)), unpacked);

        assertThat(packed.replace(template, "other")).isEqualTo(packForTransfer("other"));
        assertThat(unpacked.resolve("_service.yaml")).hasContent(template);
        assertThat(unpacked.resolve("service.yaml")).hasContent("a playbook");
        assertThat(Models.read(unpacked, Inputs.NONE).outputs()).containsOnlyKeys("o");
    }

    @ParameterizedTest
    @CsvSource({
        "|../escaped|text|, outside",
        "|service.yaml, has no name",
        "|service.yaml|cut short, ends within its template",
        "|service.yaml|text|, has no entries",
        "|service.yaml|a template that is over the limit|, unpacks to more than"
    })
    void aDamagedOneForTransferIsRefused(String bytes, String cause) {
        var archive = new ByteArrayInputStream(bytes.replace('|', '\0').getBytes(UTF_8));

        assertThatThrownBy(() -> Csar.unpack(archive, folder.resolve("out"), 20))
                .isInstanceOf(IOException.class)
                .hasMessageContaining(cause);
        assertThat(folder.toFile().list()).containsExactly("out");
    }

    private String packForTransfer(String template) throws Exception {
        Models source = new Models(folder.resolve("in"));
        source.write("service.yaml", "a playbook");
        source.write("model.yaml", new String(TEMPLATE, UTF_8));
        var out = new ByteArrayOutputStream();
        try (Model model =
                new ModelReader(List.of(), List.of()).read(source.folder().resolve("model.yaml"), Inputs.NONE)) {
            Csar.writeForTransfer(template.getBytes(UTF_8), model, new TreeSet<>(Set.of("service.yaml")), out);
        }
        return out.toString(ISO_8859_1);
    }

    private byte[] pack(boolean compress) throws IOException {
        Models source = new Models(folder.resolve("in"));
        source.write("service.yaml", "a playbook");
        source.write("bin/run.sh", "true");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Csar.write(TEMPLATE, source.folder(), new TreeSet<>(Set.of("service.yaml", "bin/run.sh")), compress, out);
        return out.toByteArray();
    }
}
