package dev.tutti.protocol.document;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Role;
import dev.tutti.protocol.Letter;
import java.io.IOException;

/**
 * What a job's owner wants of it. The topic's key is its id. After a cancel or a clean, no instance starts it.
 *
 * @param cancelled whether it is to be ended where it runs
 * @param cleaned whether its results are to be thrown away
 */
public record JobNotice(JobOrder order, boolean cancelled, boolean cleaned) {
    public JobNotice {
        requireNonNull(order);
    }

    public boolean isWithdrawn() {
        return cancelled || cleaned;
    }

    /** Throws unless its signer may say so. */
    public static JobNotice in(Letter letter) throws IOException {
        if (letter.body().length > JobOrder.LARGEST) {
            throw new IOException("the job is over the limit of 128 KiB");
        }
        JobNotice notice = letter.read(JobNotice.class);
        JobOrder order = notice.order();
        if (!order.id().equals(letter.topic().key())
                || !order.owners().equals(letter.topic().from().address())
                || !letter.signer().has(Role.DEPLOY)
                || !(notice.isWithdrawn()
                        || order.author().equals(letter.signer().person()))) {
            throw new IOException(letter.signer().name() + " may not send that job");
        }
        return notice;
    }
}
