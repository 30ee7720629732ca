package dev.tutti.client.job;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.session.Session;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.JobNotice;
import dev.tutti.protocol.document.JobVerdict;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The notices and verdicts on the broker, by job. It knows only of those that it has been told to listen to. */
final class Postings {
    record Posted(JobNotice notice, int bytes) {}

    private final Session session;
    private final Map<String, Map<Topic, Posted>> notices = new HashMap<>();
    private final Map<String, Map<Topic, JobVerdict>> verdicts = new HashMap<>();
    private boolean hearsAll;

    Postings(Session session) {
        this.session = session;
        session.readLetters(Topic.Kind.JOB, null, any -> true, this::read);
    }

    void listenToAll() throws IOException, InterruptedException {
        listen("#");
        hearsAll = true;
    }

    void listenTo(String id) throws IOException, InterruptedException {
        listen(hearsAll ? "#" : id + "/#");
    }

    private void listen(String keys) throws IOException, InterruptedException {
        session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.JOB, keys));
        session.sync();
    }

    private void read(Letter letter) throws IOException {
        Topic topic = letter.topic();
        if (!topic.key().endsWith(JobVerdict.KEY)) {
            JobNotice notice = JobNotice.in(letter);
            if (notice.order().readers().contains(topic.to())) {
                notices.computeIfAbsent(topic.key(), any -> new HashMap<>())
                        .put(topic, new Posted(notice, letter.body().length));
            }
        } else if (topic.from().address().equals(topic.to())) {
            verdicts.computeIfAbsent(topic.subject(), any -> new HashMap<>()).put(topic, letter.read(JobVerdict.class));
        }
    }

    /** Each writer has a topic, and what any of them has called off stays so. */
    @Nullable
    JobNotice noticeOf(String id) {
        return notices.getOrDefault(id, Map.of()).values().stream()
                .map(Posted::notice)
                .reduce((one, other) -> new JobNotice(
                        (one.isWithdrawn() ? other : one).order(),
                        one.cancelled() || other.cancelled(),
                        one.cleaned() || other.cleaned()))
                .orElse(null);
    }

    /** One for each job, the oldest first. */
    List<JobNotice> all() {
        return notices.keySet().stream()
                .map(id -> requireNonNull(noticeOf(id)))
                .sorted(Comparator.comparingLong(notice -> notice.order().issued()))
                .toList();
    }

    /** One for each writer of each job. */
    Stream<Posted> posted() {
        return notices.values().stream().flatMap(byTopic -> byTopic.values().stream());
    }

    Stream<Instance> writersOf(String id) {
        return notices.getOrDefault(id, Map.of()).keySet().stream().map(Topic::from);
    }

    void forget(String id) {
        notices.remove(id);
    }

    boolean isRejected(String id) {
        return verdicts.getOrDefault(id, Map.of()).values().stream().anyMatch(verdict -> !verdict.approved());
    }

    void forEachVerdict(BiConsumer<Topic, JobVerdict> action) {
        verdicts.values().forEach(byTopic -> byTopic.forEach(action));
    }
}
