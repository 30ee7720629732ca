package dev.tutti.client.consent;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.Change;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.patch.DeltaType;
import com.github.difflib.patch.Patch;
import dev.tutti.storage.Digests;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The unified diffs of one review. Another organisation may have chosen the files, so time and room have caps. */
final class Diffs {
    private static final int LARGEST_SHOWN = 8 << 20;
    private static final int MOST_LINES = 500_000;
    private static final int CHARACTERS_PER_LINE = 128;

    /** The search for the shortest diff costs the square of its length, and at worst its length times the files'. */
    private static final int MOST_EDITS = 2_000;

    private static final long MOST_COMPARISONS = 200_000_000;

    private long room = MOST_LINES;

    /** Either may be missing. */
    List<String> between(Path before, Path after) throws IOException {
        if (!Files.isRegularFile(after)) {
            return List.of("removed");
        }
        List<String> now = linesOf(after);
        if (now == null) {
            return List.of("NOT SHOWN, as it is not text, is over 8 MiB, or would take the review past 500,000 lines: "
                    + Files.size(after) + " bytes, SHA-256 " + Digests.of(after));
        }
        List<String> then = Objects.requireNonNullElse(Files.isRegularFile(before) ? linesOf(before) : null, List.of());
        List<String> diff = UnifiedDiffUtils.generateUnifiedDiff("", "", then, patch(then, now), 3);
        return diff.subList(Math.min(2, diff.size()), diff.size());
    }

    private static Patch<String> patch(List<String> then, List<String> now) {
        try {
            return then.isEmpty() ? whole(DeltaType.INSERT, then, now) : DiffUtils.diff(then, now, new Impatience());
        } catch (CancellationException tooDifferent) {
            return whole(DeltaType.CHANGE, then, now);
        }
    }

    private static Patch<String> whole(DeltaType type, List<String> then, List<String> now) {
        return Patch.generate(then, now, List.of(new Change(type, 0, then.size(), 0, now.size())));
    }

    private static final class Impatience implements DiffAlgorithmListener {
        @Override
        public void diffStart() {}

        @Override
        public void diffStep(int edits, int lines) {
            if (edits > MOST_EDITS || (long) edits * lines > MOST_COMPARISONS) {
                throw new CancellationException();
            }
        }

        @Override
        public void diffEnd() {}
    }

    /** Null if it cannot be shown. Only a line feed ends a line, as for a shell. */
    private @Nullable List<String> linesOf(Path file) throws IOException {
        if (Files.size(file) > LARGEST_SHOWN) {
            return null;
        }
        try {
            String text = Files.readString(file);
            long lines =
                    Math.max(text.chars().filter(each -> each == '\n').count(), text.length() / CHARACTERS_PER_LINE);
            if (lines > room) {
                return null;
            }
            room -= lines;
            return List.of(text.split("\n", -1));
        } catch (CharacterCodingException notText) {
            return null;
        }
    }
}
