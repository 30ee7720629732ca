package dev.tutti.storage;

import java.io.IOException;

/** A file or message is in a format version that this release cannot read. It is refused, and left as it is. */
public final class UnknownFormatException extends IOException {
    UnknownFormatException(String message) {
        super(message);
    }

    public static void check(int format) throws UnknownFormatException {
        if (format != Json.FORMAT) {
            throw new UnknownFormatException(
                    "format version " + format + " is unknown; this release of Tutti reads version " + Json.FORMAT);
        }
    }
}
