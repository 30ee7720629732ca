package dev.tutti.identity;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Where messages go: an agent, or the people of an organisation. Written {@code name@organisation}. */
public record Address(String name, String organisation) {
    private static final String OPERATORS = "operators";
    private static final String ADMINS = "admins";
    private static final String LOBBY = "lobby";
    private static final String BOOTSTRAP = "bootstrap.";
    private static final Pattern BOOTSTRAP_NAME = Pattern.compile("bootstrap\\.[0-9a-f]{8}");

    public Address {
        Names.check("agent", name);
        Names.check("organisation", organisation);
    }

    public static Address operatorsOf(String organisation) {
        return new Address(OPERATORS, organisation);
    }

    public static Address parse(String text) {
        return parse(text, "");
    }

    /** Reads an address as users type it, who may leave out their own organisation. */
    public static Address parse(String text, String ownOrganisation) {
        int at = text.indexOf('@');
        return at < 0 ? new Address(text, ownOrganisation) : new Address(text.substring(0, at), text.substring(at + 1));
    }

    public Address operators() {
        return operatorsOf(organisation);
    }

    /** As it is called within an organisation. */
    public String nameIn(String ownOrganisation) {
        return organisation.equals(ownOrganisation) ? name : toString();
    }

    /** Nobody logs in there. What is sent to it is for those of the operators who hold an issuing key. */
    public Address admins() {
        return new Address(ADMINS, organisation);
    }

    /** Where those whose certificates the broker refuses fetch new ones. */
    public Address lobby() {
        return new Address(LOBBY, organisation);
    }

    /** Where the gateways of one image log in until they are enrolled. Each image has its own. */
    public Address bootstrap(int number) {
        return new Address(BOOTSTRAP + HexFormat.of().toHexDigits(number), organisation);
    }

    public boolean isBootstrap() {
        return name.startsWith(BOOTSTRAP) && BOOTSTRAP_NAME.matcher(name).matches();
    }

    public boolean isAgent() {
        return !isOperators() && !name.equals(ADMINS) && !name.equals(LOBBY) && !isBootstrap();
    }

    public boolean isOperators() {
        return name.equals(OPERATORS);
    }

    @Override
    public String toString() {
        return name + "@" + organisation;
    }
}
