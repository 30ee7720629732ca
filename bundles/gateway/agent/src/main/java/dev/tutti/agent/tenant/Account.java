package dev.tutti.agent.tenant;

/** A local user, which need have no passwd entry. */
record Account(String name, int uid, int gid) {}
