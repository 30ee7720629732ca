package dev.tutti.agent.enrolment;

import static java.util.Objects.requireNonNull;

import dev.tutti.identity.Credentials;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.bootstrap.Answer;
import dev.tutti.protocol.bootstrap.Application;
import dev.tutti.protocol.bootstrap.Bootstrap;
import dev.tutti.protocol.transport.Connection;
import dev.tutti.protocol.transport.Link;
import dev.tutti.protocol.transport.LinkEvent;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.transport.Transport;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.protocol.trust.Login;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a gateway's application on the broker until an admin has answered it. */
@SuppressWarnings("FutureReturnValueIgnored") // A failure ends the connection.
final class Applicant {
    /** Another holder of the image can clear the application. It is put back, but not in a race. */
    private static final Duration BETWEEN_COPIES = Duration.ofSeconds(2);

    private static final Duration FOR_LEAVING = Duration.ofSeconds(5);
    private static final int BACKLOG = 16;

    private final Application application;
    private final Application.Signed signed;
    private final FirstBoot.OwnKeys keys;
    private final Keyring keyring;
    private final Consumer<String> log;
    private final BlockingQueue<LinkEvent> events = new LinkedBlockingQueue<>(BACKLOG);
    private final Set<String> told = new HashSet<>();
    private @Nullable Connection connection;
    private byte[] sent = {};
    private boolean isOnBroker;
    private long sendAt = System.nanoTime();
    private @Nullable Credentials credentials;

    Applicant(Application application, FirstBoot.OwnKeys keys, Keyring keyring, Consumer<String> log)
            throws IOException {
        this.application = application;
        this.keys = keys;
        this.keyring = keyring;
        this.log = log;
        signed = application.signedWith(keys.signing());
    }

    /** Writes the credentials to a folder, and only then takes the answer off the broker. Null if it is declined. */
    @Nullable
    Credentials await(Transport transport, Path home) throws IOException, InterruptedException {
        var link = new Link(
                new Login(transport, keyring, () -> null), keyring.fleet().brokers(), events::put);
        try (link) {
            Message answer = awaitAnswer();
            if (credentials != null) {
                credentials.writeTo(home);
            }
            leave(answer);
            return credentials;
        } finally {
            events.clear();
        }
    }

    private Message awaitAnswer() throws InterruptedException {
        while (true) {
            LinkEvent event =
                    sendIfDue() ? events.poll(sendAt - System.nanoTime(), TimeUnit.NANOSECONDS) : events.take();
            if (event instanceof LinkEvent.Up up) {
                connection = up.connection();
                isOnBroker = false;
                told.clear();
                up.connection()
                        .subscribe(List.of(
                                Topic.DIRECTORY,
                                Bootstrap.answerFilter(keyring.self(), application.key()),
                                application.topic().toString()));
            } else if (event instanceof LinkEvent.Down down) {
                connection = null;
                tellDown(down.reason());
            } else if (event instanceof LinkEvent.Received received && isAnswer(received.message())) {
                return received.message();
            }
        }
    }

    /** Returns whether it is still to be sent, at {@link #sendAt}. */
    private boolean sendIfDue() {
        String admins = keyring.keyOf(application.agent().admins());
        if (isOnBroker || connection == null || admins == null) {
            return false;
        } else if (System.nanoTime() - sendAt < 0) {
            return true;
        }
        Message message = keyring.retained(new Letter(application.topic(), Stamp.NONE, signed), admins);
        connection.publish(message);
        sent = message.payload();
        sendAt = System.nanoTime() + BETWEEN_COPIES.toNanos();
        isOnBroker = true;
        return false;
    }

    private boolean isAnswer(Message message) {
        try {
            if (message.topic().equals(application.topic().toString())) {
                isOnBroker = Arrays.equals(message.payload(), sent);
            } else if (Topic.isDirectory(message.topic())) {
                keyring.hear(message);
            } else {
                Answer answer = Answer.in(keyring.open(message), application);
                credentials = answer.equals(Answer.DECLINED)
                        ? null
                        : answer.credentialsFor(keys.signing(), keys.sealing(), keyring.fleet());
                return true;
            }
        } catch (IOException | GeneralSecurityException | RuntimeException notFromAnAdmin) {
            // Whoever has the image can write here.
        }
        return false;
    }

    private void tellDown(String reason) {
        if (told.size() < BACKLOG && told.add(reason)) {
            log.accept("cannot apply for now, and keeps trying: " + reason + " (" + keyring.self() + " is good until "
                    + Instant.ofEpochSecond(keyring.identity().expires()) + ", unless it is revoked)");
        }
    }

    private void leave(Message answer) throws InterruptedException {
        Connection current = requireNonNull(connection);
        current.publish(Message.clearing(application.topic().toString()));
        try {
            current.publish(Message.clearing(answer.topic())).get(FOR_LEAVING.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException lost) {
            // The answer stays there, sealed to this gateway.
        }
    }
}
