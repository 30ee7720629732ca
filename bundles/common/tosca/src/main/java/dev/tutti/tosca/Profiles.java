package dev.tutti.tosca;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The caller's profiles, and how to find those that a model carries in its artifacts. */
public interface Profiles {
    /** Of two types with one name, the earlier profile's counts. */
    List<Profile> given();

    /**
     * The file that declares a profile which is neither given nor on the profile path; null if there is none. Its folder is the profile's root.
     *
     * @throws NoSuchFileException to give, as its reason, a better mend than the reader's
     */
    default @Nullable Path elsewhere(String name) throws IOException {
        return null;
    }

    /** The node type whose artifacts may hold profiles, or nothing. */
    default String carrier() {
        return "";
    }

    /** What one such artifact holds. Each takes the place of a given profile of the same name. */
    default List<Profile> carriedBy(Path artifact) throws IOException {
        return List.of();
    }
}
