package dev.tutti.client.session;

import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Factsheet;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks all instances for their facts: the organisation's own, and those of others that grant it them. */
public final class Stocktaking {
    /** Other organisations decide how much they send. */
    private static final long MOST_FOREIGN_BYTES = 64 << 20;

    /** In milliseconds, the longest pause in the answers that is waited out before presences are opened. */
    private static final int LULL = 250;

    private record Sheet(Factsheet said, Letter letter) {}

    private final Session session;
    private final Roster roster;
    /** The last of each, unopened: most are replaced by an answer before anybody needs them. */
    private final Map<Instance, Message> latest = new HashMap<>();

    private final Set<Instance> answered = new HashSet<>();
    /** Those whose last sheet is unopened, and is not the one that the broker had before. */
    private final Set<Instance> renewed = new HashSet<>();

    private final Map<Instance, Sheet> answers = new HashMap<>();
    private long foreignBytes;

    /** Make it before the session first waits, and it costs no round trip. It lasts as long as the session. */
    public Stocktaking(Session session, Roster roster) {
        this.session = session;
        this.roster = roster;
        session.read(Topic.Kind.FACTS, this::read);
        session.subscribe(Topic.filter(session.self().address(), Instance.ALL, Topic.Kind.FACTS, "#"));
    }

    private void read(Topic topic, Message message) throws IOException {
        if (!roster.isOwn(topic.from().address())) {
            Message before = latest.get(topic.from());
            long bytes = foreignBytes + message.payload().length - (before == null ? 0 : before.payload().length);
            if (bytes > MOST_FOREIGN_BYTES) {
                throw new IOException("the facts of other organisations are over the limit of 64 MiB");
            }
            foreignBytes = bytes;
        }
        Message replaced = latest.put(topic.from(), message);
        if (replaced == null || !Arrays.equals(replaced.payload(), message.payload())) {
            renewed.add(topic.from());
        }
        answered.add(topic.from());
    }

    /** The own come first. Another organisation's instance is online if it answers. */
    public List<Inventory.Item> items() throws IOException, InterruptedException {
        List<Instance> guests = beckonGuests();
        roster.callRoll(roster.agents(), Inventory.ANSWER_WITHIN, true);
        return collect(guests);
    }

    /**
     * The same, for a session that has not waited yet and ends after this. An instance that answers in time costs one
     * signature less, since its presence stays unopened.
     */
    public List<Inventory.Item> itemsAlone() throws IOException, InterruptedException {
        roster.postpone();
        List<Instance> guests = beckonGuests();
        roster.callRollUnopened(this::answeredAmong, Inventory.ANSWER_WITHIN);
        return collect(guests);
    }

    /** It waits no longer for the next answer than the presences that are left would take to open. */
    private Set<Instance> answeredAmong(Set<Instance> asked) throws IOException, InterruptedException {
        Set<Instance> owing = new HashSet<>(asked);
        while (!owing.isEmpty()
                && session.await(
                        "the agents", Math.min(LULL, owing.size()), () -> !Collections.disjoint(owing, renewed))) {
            Map<Instance, Sheet> sheets = sheets(each -> renewed.contains(each) && owing.contains(each));
            sheets.values()
                    .removeIf(sheet -> session.keyring()
                            .directories()
                            .shutsOut(sheet.letter().signer()));
            answers.putAll(sheets);
            owing.removeAll(renewed);
            renewed.clear();
        }
        return answers.keySet();
    }

    private List<Instance> beckonGuests() throws IOException, InterruptedException {
        session.sync();
        List<Instance> guests = sheets(each -> !roster.isOwn(each.address())).keySet().stream()
                .filter(each -> session.keyring().keyOf(each.address()) != null)
                .sorted(Comparator.comparing(Instance::toString))
                .toList();
        answered.clear();
        renewed.clear();
        roster.beckon(guests.stream().map(Instance::address).distinct().toList(), true);
        return guests;
    }

    private List<Inventory.Item> collect(List<Instance> guests) throws IOException, InterruptedException {
        awaitAnswers(guests);
        Map<Instance, Sheet> sheets = sheets(each -> !answers.containsKey(each));
        sheets.putAll(answers);
        Map<Instance, Inventory.Item> own = new TreeMap<>(
                Comparator.comparing((Instance each) -> each.address().name()).thenComparing(Instance::name));
        Inventory.known(roster).forEach(item -> own.put(item.instance(), item));
        answers.forEach((each, sheet) -> own.put(
                each, new Inventory.Item(each, true, Map.of(), sheet.said().trouble())));
        Stream<Inventory.Item> foreign = guests.stream()
                .filter(sheets::containsKey)
                .map(each -> new Inventory.Item(each, answered.contains(each), Map.of(), ""));
        return Stream.concat(own.values().stream(), foreign)
                .map(item -> completed(item, sheets.get(item.instance())))
                .toList();
    }

    /** As long as answers keep coming, a large fleet is given more time. */
    private void awaitAnswers(List<Instance> guests) throws IOException, InterruptedException {
        for (boolean coming = true; coming && !answered.containsAll(guests); ) {
            int before = answered.size();
            coming = session.await("the agents", Inventory.ANSWER_WITHIN.toMillis(), () -> answered.size() > before);
        }
    }

    private Map<Instance, Sheet> sheets(Predicate<Instance> wanted) {
        List<Message> messages =
                latest.keySet().stream().filter(wanted).map(latest::get).toList();
        Map<Instance, Sheet> sheets = new HashMap<>();
        Batches.open(session, messages).forEach((message, letter) -> {
            try {
                sheets.put(letter.topic().from(), new Sheet(letter.read(Factsheet.class), letter));
            } catch (IOException e) {
                session.drop(message, e);
            }
        });
        return sheets;
    }

    private Inventory.Item completed(Inventory.Item item, @Nullable Sheet sheet) {
        return sheet == null
                ? item
                : new Inventory.Item(
                        item.instance(), item.online(), sheet.said().facts(), item.trouble(), ageOf(sheet));
    }

    /** A gateway's own clock is plainly wrong if it is ahead, or is from before its certificate was made. */
    private Inventory.@Nullable Age ageOf(Sheet sheet) {
        Instant measured = Instant.ofEpochMilli(sheet.said().measured());
        Duration span = Duration.between(measured, session.line().date());
        if (!sheet.said().byOwnClock()) {
            return new Inventory.Age(span.isNegative() ? Duration.ZERO : span, true);
        }
        try {
            Instant issued = Keys.decodeCertificate(sheet.letter().chain().get(0))
                    .getNotBefore()
                    .toInstant();
            return span.isNegative() || measured.isBefore(issued) ? null : new Inventory.Age(span, false);
        } catch (GeneralSecurityException alreadyVerified) {
            return null;
        }
    }
}
