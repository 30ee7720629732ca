package dev.tutti.client.catalogue;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Names;
import dev.tutti.tosca.model.Versions;
import java.util.Comparator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Written {@code name@organisation:version}. Only that organisation can publish it, so none can pose as another. */
public record ProfileName(String name, String organisation, String version) {
    private static final Pattern FORM = Pattern.compile("([^@:]*)@([^@:]*):(.{1,63})");

    static final Comparator<ProfileName> ORDER = Comparator.comparing(ProfileName::family)
            .thenComparing(each -> requireNonNull(Versions.sortable(each.version)))
            .thenComparing(ProfileName::version);

    public ProfileName {
        Names.check("profile", name);
        Names.check("organisation", organisation);
        if (Versions.sortable(version) == null) {
            throw new IllegalArgumentException("'" + version + "' is no version; write one such as 1.0 or 1.2.3");
        }
    }

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    public static ProfileName parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    "a published profile is called NAME@ORGANISATION:VERSION, as in mqtt@acme:1.0");
        }
        return new ProfileName(parts.group(1), parts.group(2), parts.group(3));
    }

    /** What all its versions are called. */
    public String family() {
        return name + "@" + organisation;
    }

    /** As one level of a topic, and as a folder. */
    String key() {
        return family() + "=" + version;
    }

    @Override
    public String toString() {
        return family() + ":" + version;
    }
}
