package dev.tutti.server.notice;

import dev.tutti.server.Duties;
import dev.tutti.server.Site;
import dev.tutti.server.git.GitState;
import dev.tutti.server.live.Lookout;
import dev.tutti.server.live.Picture;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends one channel its notices. One that fails is made afresh and tried again, so it says how things are by then. */
public final class Herald implements Duties.Duty {
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

    private final Site site;
    private final Lookout lookout;
    private final Supplier<@Nullable GitState> git;
    private final Channel channel;
    private final Path file;
    private final Watchlist watchlist;
    private final Pace pace = new Pace();
    private long version = -1;

    private Herald(Site site, Lookout lookout, Supplier<@Nullable GitState> git, Channel channel, Duration grace) {
        this.site = site;
        this.lookout = lookout;
        this.git = git;
        this.channel = channel;
        file = site.folder().resolve("notices").resolve(channel.name() + ".json");
        watchlist = new Watchlist(told(), grace);
    }

    /** {@code grace} is for how long the broker, the repository or an instance may be away without a word. */
    public static void start(
            Site site,
            Duties duties,
            Lookout lookout,
            Supplier<@Nullable GitState> git,
            Channel channel,
            Duration grace) {
        duties.start("notices by " + channel.name(), new Herald(site, lookout, git, channel, grace));
    }

    private Watchlist.Told told() {
        try {
            if (Files.exists(file)) {
                return Json.read(Watchlist.Told.class, file);
            }
        } catch (IOException e) {
            site.log(e.getMessage() + "; some notices may be repeated");
        }
        return new Watchlist.Told(Map.of());
    }

    @Override
    public void round() throws IOException, InterruptedException {
        Picture picture = lookout.await(version, LOOK_EVERY);
        version = picture.version();
        long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        Watchlist.News news = watchlist.news(Situation.of(picture, git.get()), now);
        if (news.isEmpty()) {
            pace.nothingWaits();
            return;
        } else if (!pace.allows(now)) {
            return;
        }
        try {
            channel.send(Notice.of(site.organisation(), news.begun(), news.over()))
                    .forEach(missed -> site.log("a notice was refused for " + missed));
        } catch (IOException e) {
            pace.failed(e, now);
            throw e;
        }
        pace.sent(now);
        Disk.REAL.replace(file, Json.write(watchlist.settle(news)));
    }
}
