package dev.tutti.client.enrolment;

import dev.tutti.client.RefusedException;
import dev.tutti.client.enrolment.Applications.Filed;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.bootstrap.Answer;
import dev.tutti.protocol.bootstrap.Application;
import dev.tutti.protocol.transport.Message;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One look at the gateways that are waiting to be enrolled. Decisions go into the register, and {@link #answer} tells of them. */
public final class Reception {
    private static final Pattern FINGERPRINT = Pattern.compile("(\\p{XDigit}{4}-?){5}");

    /** Why it cannot be accepted along with the others, or nothing. */
    public record Waiting(Application application, String obstacle) {}

    /** It is a member now. */
    public record Accepted(Application application, Instance instance) {}

    /** An application that someone has named. Only its fingerprint shows that they mean this very gateway. */
    private record Choice(Filed filed, boolean byFingerprint) {}

    private final Administration administration;
    private final Session session;
    private final Register register;
    private final Namebook names;
    private final List<Filed> filed;
    private final List<Topic> ofRevoked;
    private final Map<String, Integer> uses = new HashMap<>();
    private final Map<String, Integer> used = new HashMap<>();
    private final long clockAtFirst;

    /** By key. Those with a name come first, so that no number takes a name away. */
    private final Map<String, Filed> waiting = new LinkedHashMap<>();

    /** Reads what the broker has. */
    public Reception(Administration administration) throws IOException, InterruptedException {
        this.administration = administration;
        session = administration.session();
        var applications = new Applications(session);
        register = administration.sync().authority().register();
        clockAtFirst = register.clock();
        var bootstraps = new Bootstraps(administration);
        for (Bootstraps.Standing each : bootstraps.all()) {
            uses.put(each.identity().key(), each.uses());
            used.put(each.identity().key(), each.used());
        }
        Set<Address> revoked = bootstraps.revoked();
        ofRevoked = applications.topics().stream()
                .filter(topic -> revoked.contains(topic.from().address()))
                .toList();
        filed = applications.sound().stream()
                .filter(each -> !revoked.contains(each.bootstrap().instance().address()))
                .toList();
        names = new Namebook(register);
        // One that has been given a new bootstrap identity has applied twice.
        filed.stream()
                .filter(each -> !isDecided(each.application().key()))
                .sorted(Comparator.comparing(
                                (Filed each) -> each.application().name().isEmpty())
                        .thenComparing(each -> each.application().name()))
                .forEach(each -> waiting.merge(
                        each.application().key(),
                        each,
                        (one, other) -> lapseOf(one).isEmpty() ? one : other));
        noteClaims();
    }

    /** A claim outlasts its application, which another holder of the image can clear. No image makes more than it has uses. */
    private void noteClaims() {
        Map<String, Integer> room = new HashMap<>(uses);
        register.all(Register.CLAIMS, "").values().forEach(claim -> room.merge(claim.bootstrap(), -1, Integer::sum));
        waiting.forEach((key, each) -> wishOf(each).ifPresent(name -> {
            names.claim(name, key);
            if (!register.has(Register.CLAIMS, key)
                    && room.merge(each.bootstrap().key(), -1, Integer::sum) >= 0) {
                mention(Register.CLAIMS, each, name.toString());
            }
        }));
    }

    public List<Waiting> waiting() {
        return waiting.values().stream()
                .map(each -> new Waiting(each.application(), obstacleTo(new Choice(each, false))))
                .toList();
    }

    /** Leaves those that have an obstacle. */
    public List<Accepted> acceptAll(Duration life) throws IOException {
        List<Accepted> accepted = new ArrayList<>();
        for (Filed each : List.copyOf(waiting.values())) {
            if (obstacleTo(new Choice(each, false)).isEmpty()) {
                accepted.add(enrol(each, life));
            }
        }
        return accepted;
    }

    /** By names or fingerprints. Throws if one cannot be accepted, and then none is. */
    public List<Accepted> accept(List<String> words, Duration life) throws IOException {
        List<Accepted> accepted = new ArrayList<>();
        for (Choice choice : chosenBy(words)) {
            String obstacle = obstacleTo(choice);
            if (!obstacle.isEmpty()) {
                throw new RefusedException(
                        "cannot accept " + choice.filed().application().fingerprint() + ": " + obstacle);
            }
            accepted.add(enrol(choice.filed(), life));
        }
        return accepted;
    }

    /** By names or fingerprints. It costs no use, and is final for that key. */
    public List<Application> decline(List<String> words) throws RefusedException {
        List<Application> declined = new ArrayList<>();
        for (Choice choice : chosenBy(words)) {
            mention(Register.DECLINED, choice.filed(), "");
            waiting.remove(choice.filed().application().key());
            declined.add(choice.filed().application());
        }
        return declined;
    }

    private Collection<Choice> chosenBy(List<String> words) throws RefusedException {
        Map<String, List<Filed>> byName = new HashMap<>();
        for (Filed each : waiting.values()) {
            wishOf(each).stream()
                    .flatMap(name -> Stream.of(name.name(), name.address().name() + "/" + name.name(), name.toString()))
                    .forEach(word -> byName.computeIfAbsent(word, any -> new ArrayList<>())
                            .add(each));
        }
        Map<String, Choice> choices = new LinkedHashMap<>();
        for (String word : words) {
            // A gateway chooses its name, so what looks like a fingerprint is never taken for one.
            boolean isFingerprint = FINGERPRINT.matcher(word).matches();
            List<Filed> found = isFingerprint
                    ? Stream.ofNullable(waiting.get(word.replace("-", "").toLowerCase(Locale.ROOT)))
                            .toList()
                    : byName.getOrDefault(word, List.of());
            if (found.size() != 1) {
                throw new RefusedException(
                        found.isEmpty()
                                ? "no gateway is waiting as " + word + "; `tutti agent accept` lists those that are"
                                : found.size() + " gateways are waiting as " + word
                                        + "; name one by the fingerprint in its log");
            }
            choices.putIfAbsent(found.get(0).application().key(), new Choice(found.get(0), isFingerprint));
        }
        return choices.values();
    }

    private String obstacleTo(Choice choice) {
        String lapse = lapseOf(choice.filed());
        Instance name = wishOf(choice.filed()).orElse(null);
        if (!lapse.isEmpty() || name == null) {
            return lapse;
        } else if (names.isEnrolled(name)) {
            return name + " is enrolled already; give this one another name, or retire or revoke that one";
        } else if (choice.byFingerprint()) {
            return "";
        } else if (names.isContested(name)) {
            return "another gateway has applied as " + name
                    + " too; accept the right one by the fingerprint in its log";
        }
        return names.hasBeenUsed(name)
                ? name + " was another gateway, whose secrets it may get; accept it by the fingerprint in its log"
                : "";
    }

    /** Judged here, since a gateway's clock may be years out, and an application outlasts the login that has left it. */
    private String lapseOf(Filed each) {
        Identity bootstrap = each.bootstrap();
        Integer allowed = uses.get(bootstrap.key());
        Instant end = Instant.ofEpochSecond(bootstrap.expires());
        String mend = "; give the gateway a new one from `tutti agent bootstrap`";
        if (allowed == null) {
            return bootstrap.name() + " is not in the register; have the admin who has made it run `tutti org publish`";
        } else if (session.line().date().isAfter(end)) {
            return bootstrap.name() + " ended at " + end + mend;
        }
        return used.getOrDefault(bootstrap.key(), 0) >= allowed ? bootstrap.name() + " has no uses left" + mend : "";
    }

    private Accepted enrol(Filed each, Duration life) throws IOException {
        Application application = each.application();
        Instance instance = wishOf(each).orElseGet(() -> names.nextNumber(application.agent()));
        administration.authority().enrol(instance, application, life);
        mention(Register.USES, each, instance.toString());
        used.merge(each.bootstrap().key(), 1, Integer::sum);
        names.enrol(instance);
        waiting.remove(application.key());
        return new Accepted(application, instance);
    }

    /**
     * Publishes the decisions, and then answers all applications that have one. So a gateway whose answer was lost, or
     * never sent, gets the same again, and uses nothing up.
     */
    public void answer() throws IOException, InterruptedException {
        Map<String, Member> members = new HashMap<>();
        administration
                .authority()
                .members()
                .forEach(member -> members.put(member.identity().key(), member));
        List<Session.Outgoing> messages = new ArrayList<>();
        for (Filed each : filed) {
            Application application = each.application();
            if (isDecided(application.key())) {
                messages.add(() -> answerTo(each, members.get(application.key())));
                messages.add(() -> Message.clearing(application.topic().toString()));
            }
        }
        ofRevoked.forEach(topic -> messages.add(() -> Message.clearing(topic.toString())));
        if (!messages.isEmpty() || register.clock() != clockAtFirst) {
            administration.publish();
            session.publish(messages);
        }
    }

    /** A refusal is not kept by the broker, since nobody might come to clear it. */
    private Message answerTo(Filed each, @Nullable Member member) {
        Application application = each.application();
        Answer answer = member == null
                ? Answer.DECLINED
                : new Answer(
                        member.chain(),
                        member.lobbyChain(),
                        administration.authority().sharedKeysOf(member));
        Letter letter = session.letter(
                each.bootstrap().instance().address(), application.key(), Topic.Kind.ANSWER, "answer", answer);
        return member == null
                ? session.keyring().passing(letter, application.ownKey())
                : session.keyring().retained(letter, member.ownKey());
    }

    private boolean isDecided(String key) {
        return Stream.of(Register.MEMBERS, Register.DEPARTURES, Register.DECLINED)
                .anyMatch(kind -> register.has(kind, key));
    }

    private void mention(Register.Kind<Register.Mention> kind, Filed each, String instance) {
        register.put(
                kind,
                each.application().key(),
                new Register.Mention(each.bootstrap().key(), instance));
    }

    private static Optional<Instance> wishOf(Filed each) {
        Application application = each.application();
        return application.name().isEmpty()
                ? Optional.empty()
                : Optional.of(new Instance(application.agent(), application.name()));
    }
}
