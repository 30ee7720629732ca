package dev.tutti.governance.audit;

import dev.tutti.protocol.Signed;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What there is of a trail, none of it believed yet. */
interface Evidence {
    /**
     * What is meant to be a segment.
     *
     * @param place where it is, in the user's words
     * @param signed null if it cannot even be read
     */
    record Piece(String place, @Nullable Signed signed) {
        static Piece of(String place, byte[] json) {
            try {
                return new Piece(place, Json.read(Signed.class, json));
            } catch (IOException damaged) {
                return new Piece(place, null);
            }
        }
    }

    Set<Chain> chains() throws IOException;

    List<Piece> piecesOf(Chain chain) throws IOException;

    /** The number that the chain is known to have reached, or 0. */
    long endOf(Chain chain);

    /** What was found wrong in gathering it. */
    List<Flaw> flaws();
}
