package dev.tutti.identity;

import dev.tutti.storage.Digests;

/** A deployment, and the organisation that has made it. Written {@code id@owner}. */
public record DeploymentId(String id, String owner) {
    private static final String SETTINGS = "settings.";
    private static final String LABELS = "labels.";
    private static final int LONGEST = 63;
    private static final int DIGEST_LENGTH = 8;

    public DeploymentId {
        Names.check("deployment", id);
        Names.check("organisation", owner);
    }

    /** Reads an id as users type it, who may leave out their own organisation. */
    public static DeploymentId parse(String text, String ownOrganisation) {
        String[] parts = text.split("@", 2);
        return new DeploymentId(parts[0], parts.length > 1 ? parts[1] : ownOrganisation);
    }

    /** The one deployment that can change an agent's runtime. */
    public static DeploymentId runtimeOf(Address agent) {
        return reserved("runtime.", agent);
    }

    public boolean isRuntimeOf(Address agent) {
        return equals(runtimeOf(agent));
    }

    /** The one deployment that can change an agent's settings and fleet file. */
    public static DeploymentId settingsOf(Address agent) {
        return reserved(SETTINGS, agent);
    }

    /** The one deployment that can change the labels of an agent's instances. */
    public static DeploymentId labelsOf(Address agent) {
        return reserved(LABELS, agent);
    }

    private static DeploymentId reserved(String prefix, Address agent) {
        String id = prefix + agent.name();
        return new DeploymentId(
                id.length() <= LONGEST
                        ? id
                        : id.substring(0, LONGEST - DIGEST_LENGTH)
                                + Digests.of(id).substring(0, DIGEST_LENGTH),
                agent.organisation());
    }

    /** Whether only an admin may change it. */
    public boolean holdsSettings() {
        return id.startsWith(SETTINGS) || id.startsWith(LABELS);
    }

    /** As it is called within an organisation. */
    public String nameIn(String organisation) {
        return owner.equals(organisation) ? id : toString();
    }

    /** The address of an agent as this deployment's subgraphs and record name it. */
    public Address addressOf(String agent) {
        return Address.parse(agent, owner);
    }

    /** With its organisation. It may be a pattern, which has no address. */
    public String fullNameOf(String agent) {
        return agent.contains("@") ? agent : agent + "@" + owner;
    }

    public String nameOf(Address agent) {
        return agent.nameIn(owner);
    }

    @Override
    public String toString() {
        return id + "@" + owner;
    }
}
