package dev.tutti.cli;

import dev.tutti.server.git.Secret;
import dev.tutti.server.notice.Channel;
import dev.tutti.server.notice.Mail;
import dev.tutti.server.notice.SlackHook;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Whom {@code serve} tells of drift, failures, pending approvals and absent agents. */
final class NoticeOptions {
    @Option(
            names = "--notify-url-file",
            paramLabel = "FILE",
            description = "Post notices to the Slack webhook whose URL is in this file. Default: $TUTTI_NOTIFY_URL.")
    @Nullable
    Path urlFile;

    @Option(
            names = "--mail-to",
            paramLabel = "ADDRESS",
            split = ",",
            description = "Send notices by e-mail. It needs --smtp and --mail-from.")
    List<String> to = new ArrayList<>();

    @Option(names = "--mail-from", paramLabel = "ADDRESS", description = "Their sender.")
    @Nullable
    String from;

    @Option(
            names = "--smtp",
            paramLabel = "URL",
            description = "smtp://HOST[:PORT], with STARTTLS unless it is loopback, or smtps://HOST[:PORT].")
    @Nullable
    String smtp;

    @Option(names = "--smtp-user", paramLabel = "NAME", description = "Log in there.")
    @Nullable
    String user;

    @Option(names = "--smtp-password-file", paramLabel = "FILE", description = "Default: $TUTTI_SMTP_PASSWORD.")
    @Nullable
    Path passwordFile;

    @Option(
            names = "--absent-after",
            paramLabel = "TIME",
            converter = Span.class,
            description = "Tell of an agent, broker or repository that is away for so long. Default: 5m.")
    Duration grace = Duration.ofMinutes(5);

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    /** Throws if one cannot work, so call it before anything is started. */
    List<Channel> channels() throws IOException {
        List<Channel> channels = new ArrayList<>();
        var url = new Secret(urlFile, "TUTTI_NOTIFY_URL");
        if (!url.read().isEmpty()) {
            channels.add(new SlackHook(url));
        }
        if (smtp != null && from != null && !to.isEmpty()) {
            channels.add(
                    new Mail(Mail.Relay.of(smtp), user, new Secret(passwordFile, "TUTTI_SMTP_PASSWORD"), from, to));
        } else if (smtp != null || from != null || !to.isEmpty() || user != null || passwordFile != null) {
            throw new ParameterException(
                    command.commandLine(), "e-mail needs all of --mail-to, --mail-from and --smtp");
        }
        return channels;
    }
}
