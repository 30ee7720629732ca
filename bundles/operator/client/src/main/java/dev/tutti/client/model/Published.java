package dev.tutti.client.model;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Finds the profiles that teams have published, which a model imports as {@code name@organisation:version}. */
public interface Published {
    Published NONE = name -> {
        throw new NoSuchFileException(name, null, "pass the folder that holds it with --profile-path");
    };

    /**
     * The file that declares a profile, at the top of the folder with all its files.
     *
     * @throws NoSuchFileException with the mend as its reason, if there is no such profile
     */
    Path entryOf(String name) throws IOException, InterruptedException;
}
