package dev.tutti.client.sites;

/** An instance, with its agent as the planner spells it. */
record Site(String agent, String name) {
    @Override
    public String toString() {
        return agent.contains("@") ? agent.replace("@", "/" + name + "@") : agent + "/" + name;
    }
}
