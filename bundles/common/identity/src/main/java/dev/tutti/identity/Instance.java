package dev.tutti.identity;

/** One gateway, or one person, at an address. Written {@code store/0142@shop}. */
public record Instance(Address address, String name) {
    /** Stands in a topic for every instance of an address. */
    public static final String ALL = "all";

    public Instance {
        if (Names.check("instance", name).equals(ALL)) {
            throw new IllegalArgumentException("an instance cannot be called '" + ALL + "'");
        }
    }

    public static Instance parse(String text) {
        int slash = text.indexOf('/');
        int at = text.indexOf('@');
        if (slash < 0 || at < slash) {
            throw new IllegalArgumentException("'" + text + "' is not of the form agent/instance@organisation");
        }
        return new Instance(
                new Address(text.substring(0, slash), text.substring(at + 1)), text.substring(slash + 1, at));
    }

    @Override
    public String toString() {
        return address.name() + "/" + name + "@" + address.organisation();
    }
}
