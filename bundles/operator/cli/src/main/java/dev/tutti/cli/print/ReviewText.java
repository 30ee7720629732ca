package dev.tutti.cli.print;

import dev.tutti.client.consent.Review;
import dev.tutti.identity.DeploymentId;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reviews as lines. */
public final class ReviewText {
    private static final Pattern UNSEEN = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}&&[^\\t]]");

    private ReviewText() {}

    public static List<String> of(DeploymentId id, String author, List<Review> reviews) {
        List<String> lines = new ArrayList<>();
        lines.add(id + ", revision " + reviews.get(0).revision() + ", by " + author);
        for (Review review : reviews) {
            lines.add("");
            if (review.digest().isEmpty()) {
                lines.add(review.agent() + ": all its nodes are deleted");
                continue;
            }
            lines.add(review.agent() + ": subgraph " + review.digest().substring(0, 16)
                    + (!review.sinceLast()
                            ? ", in full"
                            : review.files().isEmpty()
                                    ? ", as it was last approved here"
                                    : ", compared with what was last approved here"));
            review.releases().forEach((to, values) -> lines.add("  sends " + to + ": " + String.join(", ", values)));
            for (Review.FileChange file : review.files()) {
                lines.add("  === " + file.path());
                file.lines().forEach(line -> lines.add("  " + line));
            }
        }
        return lines.stream().map(ReviewText::visible).toList();
    }

    /** A character that moves the cursor or turns text round could hide code from its reader. */
    static String visible(String line) {
        return UNSEEN.matcher(line)
                .replaceAll(found -> "<U+%04X>".formatted(found.group().codePointAt(0)));
    }
}
