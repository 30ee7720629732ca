package dev.tutti.client.model;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.tutti.client.RefusedException;
import dev.tutti.tosca.Csar;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.TemplateWriter;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;

/** Makes a CSAR of a model's files as they are written, and of nothing else that lies in its folder. */
public record Packaging(List<Path> profilePath, Published published, Inputs inputs) {
    /** Returns the names of the entries. A failure leaves {@code out} as it was. */
    public SortedSet<String> pack(Path model, Path out) throws IOException, InvalidModelException {
        try (Source source = Source.read(model, profilePath, published, inputs)) {
            checkMayReplace(out, source);
            Files.createDirectories(out.toAbsolutePath().resolveSibling(""));
            Path draft = out.resolveSibling(
                    "." + out.getFileName() + "." + ProcessHandle.current().pid());
            try {
                SortedSet<String> entries;
                try (OutputStream bytes = Files.newOutputStream(draft)) {
                    entries = Csar.writeAsWritten(source.model(), source.artifactFiles(), bytes);
                }
                checkDeploysAlike(draft, source);
                Files.move(draft, out, REPLACE_EXISTING);
                return entries;
            } finally {
                Files.deleteIfExists(draft);
            }
        }
    }

    private static void checkMayReplace(Path out, Source source) throws IOException {
        if (!Files.exists(out)) {
            return;
        } else if (!Files.isRegularFile(out)) {
            throw new RefusedException(out + " is not a file; name the archive itself, such as app.csar");
        }
        Set<String> own = source.artifactFiles();
        own.addAll(source.model().files());
        for (String name : own) {
            if (Files.isSameFile(out, source.model().root().resolve(name))) {
                throw new RefusedException(out + " is one of the model's own files; write the archive elsewhere");
            }
        }
    }

    /** An archive has no links and nothing around it, so what leans on either would show only when it is deployed. */
    private void checkDeploysAlike(Path archive, Source source) throws IOException {
        String difference = "the archive would not deploy as the folder does";
        try (Source packed = Source.read(archive, profilePath, published, inputs)) {
            if (!packed.digests().equals(source.digests())
                    || !Arrays.equals(
                            TemplateWriter.write(packed.topology()), TemplateWriter.write(source.topology()))) {
                throw new RefusedException(difference + "; replace the symbolic links in the model with files");
            }
        } catch (InvalidModelException e) {
            throw new RefusedException(difference + ": " + e.problems().get(0).message());
        }
    }
}
