package dev.tutti.identity;

import java.util.regex.Pattern;

/** The one rule for names, which appear in topics, certificates and file names. */
public final class Names {
    private static final Pattern VALID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,62}");

    private Names() {}

    /** Returns the name, or throws {@link IllegalArgumentException} with a message for the user. */
    public static String check(String what, String name) {
        if (!VALID.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name + "' is not a valid " + what
                    + " name: use up to 63 letters, digits, '_', '.' and '-', starting with a letter or digit");
        }
        return name;
    }
}
