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
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks all instances for their facts: the organisation's own, and those of others that grant it them. */
public final class Stocktaking {
    /** Other organisations decide how much they send. */
    private static final long MOST_FOREIGN_BYTES = 64 << 20;

    private record Sheet(Factsheet said, Letter letter) {}

    private final Session session;
    private final Roster roster;
    /** The last of each, unopened: most are replaced by an answer before anybody needs them. */
    private final Map<Instance, Message> latest = new HashMap<>();

    private final Set<Instance> answered = new HashSet<>();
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
        latest.put(topic.from(), message);
        answered.add(topic.from());
    }

    /** The own come first. Another organisation's instance is online if it answers. */
    public List<Inventory.Item> items() throws IOException, InterruptedException {
        session.sync();
        List<Instance> guests = sheets(each -> !roster.isOwn(each.address())).keySet().stream()
                .filter(each -> session.keyring().keyOf(each.address()) != null)
                .sorted(Comparator.comparing(Instance::toString))
                .toList();
        answered.clear();
        roster.beckon(guests.stream().map(Instance::address).distinct().toList(), true);
        roster.callRoll(roster.agents(), Inventory.ANSWER_WITHIN, true);
        awaitAnswers(guests);
        Map<Instance, Sheet> sheets = sheets(any -> true);
        Stream<Inventory.Item> foreign = guests.stream()
                .filter(sheets::containsKey)
                .map(each -> new Inventory.Item(each, answered.contains(each), Map.of(), ""));
        return Stream.concat(Inventory.known(roster).stream(), foreign)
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
