package dev.tutti.tosca.internal.yaml;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the name that a wrong one was probably meant to be, at a cost that does not grow with the number of names. */
final class Nearest {
    private static final int COMPARED = 300;
    private static final int LONGEST = 100;
    private static final String TYPED = "0123456789_-.abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

    private Nearest() {}

    static @Nullable String to(String wrong, Collection<String> known) {
        if (wrong.isEmpty() || wrong.length() > LONGEST) {
            return null;
        }
        String found = known.size() > COMPARED && known instanceof Set<String> set ? oneSlipFrom(wrong, set) : null;
        return found != null ? found : closestOfTheFirst(wrong, known);
    }

    /** Among many names it is cheaper to look up all that one slip could have come from. */
    private static @Nullable String oneSlipFrom(String wrong, Set<String> known) {
        var guess = new StringBuilder(wrong);
        for (int at = wrong.length() - 1; at >= 0; at--) {
            String without = guess.deleteCharAt(at).toString();
            guess.insert(at, wrong.charAt(at));
            String swapped =
                    at == 0 ? without : without.substring(0, at - 1) + wrong.charAt(at) + without.substring(at - 1);
            if (known.contains(swapped) || known.contains(without)) {
                return known.contains(swapped) ? swapped : without;
            }
        }
        for (int at = wrong.length(); at >= 0; at--) {
            String found = withAnyAt(at, new StringBuilder(wrong).insert(at, ' '), known);
            if (found == null && at < wrong.length()) {
                found = withAnyAt(at, new StringBuilder(wrong), known);
            }
            if (found != null && !found.equals(wrong)) {
                return found;
            }
        }
        return null;
    }

    private static @Nullable String withAnyAt(int at, StringBuilder guess, Set<String> known) {
        for (int i = 0; i < TYPED.length(); i++) {
            guess.setCharAt(at, TYPED.charAt(i));
            if (known.contains(guess.toString())) {
                return guess.toString();
            }
        }
        return null;
    }

    private static @Nullable String closestOfTheFirst(String wrong, Collection<String> known) {
        String plain = Normalizer.normalize(wrong, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
        // A long prefix such as tosca.nodes. is no sign that two names are alike.
        int tolerated = Math.min(3, lastPart(plain).length() / 3);
        boolean bare = plain.equals(lastPart(plain));
        String best = null;
        for (String name : known.stream().limit(COMPARED).toList()) {
            String other = name.toLowerCase(Locale.ROOT);
            int slips = slips(plain, bare ? lastPart(other) : other, tolerated);
            boolean better = best == null || slips < tolerated || name.length() < best.length();
            if (slips <= tolerated && better && !name.equals(wrong)) {
                best = name;
                tolerated = slips;
            }
        }
        return best;
    }

    /** From the last dot or colon that a word follows. */
    private static String lastPart(String name) {
        for (int at = name.length() - 1; at > 0; at--) {
            if ((name.charAt(at - 1) == '.' || name.charAt(at - 1) == ':') && Character.isLetter(name.charAt(at))) {
                return name.substring(at);
            }
        }
        return name;
    }

    /** The edit distance, in which a swap of neighbours counts as one; anything above the limit, once it is passed. */
    private static int slips(String one, String other, int limit) {
        if (Math.abs(one.length() - other.length()) > limit) {
            return limit + 1;
        }
        int same = 0;
        while (same < one.length() && same < other.length() && one.charAt(same) == other.charAt(same)) {
            same++;
        }
        String left = one.substring(same);
        String right = other.substring(same);
        if (left.isEmpty() || right.isEmpty()) {
            return left.length() + right.length();
        } else if (limit == 0) {
            return 1;
        }
        int rest = Math.min(
                slips(left.substring(1), right.substring(1), limit - 1),
                Math.min(slips(left.substring(1), right, limit - 1), slips(left, right.substring(1), limit - 1)));
        boolean swapped = left.indexOf(right.charAt(0)) == 1 && right.indexOf(left.charAt(0)) == 1;
        return 1 + (swapped ? Math.min(rest, slips(left.substring(2), right.substring(2), limit - 1)) : rest);
    }
}
