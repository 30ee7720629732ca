package dev.tutti.client.enrolment;

import dev.tutti.client.Home;
import dev.tutti.client.RefusedException;
import dev.tutti.identity.Fleet;
import dev.tutti.storage.Json;
import dev.tutti.storage.UnknownFormatException;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads the files with which a home joins a fleet. They pass through mail, chat and editors on their way. */
public final class Joining {
    private Joining() {}

    /** Takes an {@link Invitation} or a {@link Fleet}. */
    public static void accept(byte[] json, Path shown, Home home) throws IOException {
        Invitation invitation = readAs(Invitation.class, json);
        Fleet fleet = invitation != null ? invitation.fleet() : readAs(Fleet.class, json);
        if (invitation != null) {
            invitation.acceptInto(home);
        } else if (fleet == null) {
            throw new RefusedException(shown + " is neither a fleet file nor an invitation, or it is damaged");
        } else if (home.organisations().isEmpty()) {
            throw new RefusedException("there is no identity in " + home.folder()
                    + "; run `tutti org init` first, or join with an invitation from `tutti org add`");
        } else {
            home.join(fleet);
        }
    }

    /** Null if it is something else. */
    static <T extends Record> @Nullable T readAs(Class<T> type, byte[] json) throws UnknownFormatException {
        try {
            return Json.read(type, json);
        } catch (UnknownFormatException e) {
            throw e;
        } catch (IOException somethingElse) {
            return null;
        }
    }
}
