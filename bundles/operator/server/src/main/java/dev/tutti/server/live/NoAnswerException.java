package dev.tutti.server.live;

import java.io.IOException;
import java.time.Duration;

/** The broker, or a gateway behind it, could not be asked or did not answer in time. */
public final class NoAnswerException extends IOException {
    NoAnswerException(Duration patience) {
        this("the broker or the gateway has not answered within " + patience.toSeconds() + " seconds");
    }

    NoAnswerException(String why) {
        super(why);
    }
}
