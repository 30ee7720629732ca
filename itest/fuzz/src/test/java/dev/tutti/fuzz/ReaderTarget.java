package dev.tutti.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.ModelReader;
import dev.tutti.tosca.TemplateWriter;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** What Jazzer calls. Whatever the bytes, the reader refuses them, or gives a topology that survives being written. */
public final class ReaderTarget {
    /** It has no fetcher, so no URL that the fuzzer makes up is dialled. */
    private static final ModelReader READER = new ModelReader(List.of(TuttiTypes.PROFILE), List.of());

    private ReaderTarget() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        check(input, Path.of("scratch"));
        check(Variation.of(input), Path.of("scratch"));
    }

    /** Returns whether the input was a model that can be deployed, and so went through the writer too. */
    static boolean check(byte[] input, Path scratch) throws IOException {
        byte[] written;
        try (Model model = READER.read(Sample.unfold(input, scratch.resolve("model")), Inputs.NONE)) {
            if (!model.obstacles().isEmpty()) {
                return false;
            }
            written = TemplateWriter.write(model.topology());
        } catch (InvalidModelException refused) {
            return false;
        }
        try (Model again = READER.read(Files.write(scratch.resolve("written.yaml"), written), Inputs.NONE)) {
            if (!Arrays.equals(written, TemplateWriter.write(again.topology()))) {
                throw new AssertionError("this changes when it is read and written:\n" + new String(written, UTF_8));
            }
            return true;
        } catch (InvalidModelException e) {
            throw new AssertionError("the reader refuses what was written:\n" + new String(written, UTF_8), e);
        }
    }
}
