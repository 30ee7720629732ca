package dev.tutti.identity;

import java.util.Locale;

/** What a person may do. Whoever has any role may also view. */
public enum Role {
    VIEW,
    DEPLOY,
    APPROVE,
    /** Includes the others, and comes with an issuing key. */
    ADMIN;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
