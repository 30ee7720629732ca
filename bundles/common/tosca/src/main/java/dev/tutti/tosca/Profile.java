package dev.tutti.tosca;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Map;

/**
 * Types that come with the caller. A Simple Profile model sees them with no import; a TOSCA 2.0 model imports one by
 * name, and gets the normative types and the others with it. A model's own type of the same name takes the place of
 * one.
 *
 * @param files at least one, by the names that problems give them; each has no imports
 */
public record Profile(String name, Map<String, File> files) {
    /** Opened only if a model needs it. */
    public interface File {
        InputStream open() throws IOException;
    }

    public Profile(String name, URL file) {
        this(name, Map.of(name, file::openStream));
    }
}
