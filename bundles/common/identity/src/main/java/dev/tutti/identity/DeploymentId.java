package dev.tutti.identity;

/** A deployment, and the organisation that has made it. Written {@code id@owner}. */
public record DeploymentId(String id, String owner) {
    public DeploymentId {
        Names.check("deployment", id);
        Names.check("organisation", owner);
    }

    /** Reads an id as users type it, who may leave out their own organisation. */
    public static DeploymentId parse(String text, String ownOrganisation) {
        String[] parts = text.split("@", 2);
        return new DeploymentId(parts[0], parts.length > 1 ? parts[1] : ownOrganisation);
    }

    /** As it is called within an organisation. */
    public String nameIn(String organisation) {
        return owner.equals(organisation) ? id : toString();
    }

    /** The address of an agent as this deployment's subgraphs and record name it. */
    public Address addressOf(String agent) {
        return Address.parse(agent, owner);
    }

    public String nameOf(Address agent) {
        return agent.nameIn(owner);
    }

    @Override
    public String toString() {
        return id + "@" + owner;
    }
}
