package dev.tutti.agent.uplink;

import dev.tutti.agent.platform.Platform;

/**
 * Says when to give the broker something that it has not shown on this connection. The time counts from when it has sent
 * all that it keeps. Else a broker that is only slow, as after a restart, would get it from every instance, and have to
 * deliver each copy to all of them.
 */
public final class Omission {
    private final Platform platform;
    private final Uplink uplink;
    private boolean suspected;
    private long mendAt = Platform.NEVER;

    public Omission(Platform platform, Uplink uplink) {
        this.platform = platform;
        this.uplink = uplink;
    }

    public void suspect() {
        suspected = true;
        mendAt = Platform.NEVER;
    }

    public void dismiss() {
        suspected = false;
        mendAt = Platform.NEVER;
    }

    /** For what no other instance can know. */
    public void mendNow() {
        suspected = false;
        mendAt = platform.now();
    }

    /** Call in each turn. It is true once. */
    public boolean isToBeMended() {
        if (suspected && uplink.isCaughtUp()) {
            suspected = false;
            mendAt = platform.now() + Siblings.WINDOW + Siblings.delay(platform.random());
        }
        boolean due = platform.now() >= mendAt;
        mendAt = due ? Platform.NEVER : mendAt;
        return due;
    }

    public long nextDue() {
        return mendAt;
    }
}
