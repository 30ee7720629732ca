package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Address;
import java.util.List;

/**
 * One person's word on a job for one of their organisation's agents. A rejection is final.
 *
 * @param digest see {@link JobOrder#digest}
 * @param until when it has no more use, in milliseconds since the epoch
 * @param demands the approvals that the organisation's policies ask for, of another's job
 */
public record JobVerdict(
        boolean approved, String agent, String digest, long until, String reason, List<Demand> demands) {
    /** Follows the job's id in the topic's key. */
    public static final String KEY = "/verdict";

    public JobVerdict {
        Address.parse(agent);
        requireNonNull(digest);
        requireNonNull(reason);
        demands = List.copyOf(demands);
    }
}
