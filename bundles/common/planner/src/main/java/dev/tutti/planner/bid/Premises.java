package dev.tutti.planner.bid;

/** One instance, as its part in one auction sees it. */
public interface Premises {
    /** That of the revision which it goes by. */
    Quota quota();

    /** Whether the group's selector takes it in. */
    boolean matches();

    /** Whether any of the group's nodes may still be running here. */
    boolean isRunning();

    /** Whether the group needs any CPU, memory or disk. */
    boolean takesRoom();

    /** In percent of its cores. */
    int load();

    Quote quote();

    /** Returns whether the capacity is safely set aside. It stays so while the {@link Stake} has a use for it. */
    boolean reserve();

    boolean hasLeft(Party instance);

    /** In milliseconds since the epoch, and may be wrong. */
    long date();
}
