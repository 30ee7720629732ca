package dev.tutti.fuzz;

import static dev.tutti.fuzz.Scene.CAST;
import static dev.tutti.fuzz.Scene.SCRIPT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.consent.Review;
import dev.tutti.client.consent.Verdicts;
import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.deployment.Audience;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Head;
import dev.tutti.protocol.document.Verdict;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Directory;
import dev.tutti.protocol.trust.SignedDirectory;
import dev.tutti.storage.Json;
import dev.tutti.tosca.model.EvaluationException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * What Jazzer calls. The bytes damage an envelope or a directory, or else steer a conversation in which one
 * organisation signs whatever it likes for the other's agent and operators.
 */
public final class MessageTarget {
    private static final SignedDirectory DIRECTORY = CAST.directories.all().stream()
            .filter(each -> each.organisation().equals("other"))
            .findFirst()
            .orElseThrow();
    private static final Letter HEAD = Scene.first(Topic.Kind.HEAD, Cast.OWNER);
    private static final Message ENVELOPE = CAST.realEnvelopesOf(Cast.OWNER)
            .retained(HEAD, CAST.directories.epochOf(Cast.HOST.address()).key());

    /** Those that cross between the organisations, and are JSON. */
    private static final List<Message> CROSSING = SCRIPT.stream()
            .filter(message -> {
                Topic topic = Topic.parse(message.topic());
                return topic.kind() != Topic.Kind.CHUNK
                        && !topic.to()
                                .organisation()
                                .equals(topic.from().address().organisation());
            })
            .toList();

    private final Scene scene;
    private final Choices choices;
    private boolean wanted;

    private MessageTarget(Scene scene, Choices choices) {
        this.scene = scene;
        this.choices = choices;
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException, InterruptedException {
        var choices = new Choices(input);
        if (choices.below(4) == 0) {
            decode(choices);
        } else {
            try (var scene = new Scene()) {
                new MessageTarget(scene, choices).converse();
            }
        }
    }

    /** What is damaged is refused, or means the same as before. */
    private static void decode(Choices choices) {
        try {
            if (choices.below(2) == 0) {
                Letter letter = CAST.realEnvelopesOf(Cast.HOST)
                        .open(new Message(ENVELOPE.topic(), damaged(ENVELOPE.payload(), choices), true));
                check(Arrays.equals(letter.body(), HEAD.body()), "a damaged envelope opens as another");
            } else {
                String jws = new String(damaged(DIRECTORY.jws().getBytes(UTF_8), choices), UTF_8);
                check(
                        SignedDirectory.verify(jws, CAST.fleet).directory().equals(DIRECTORY.directory()),
                        "a damaged directory passes for another");
            }
        } catch (IOException refused) {
            // As it should be.
        }
    }

    private static byte[] damaged(byte[] sound, Choices choices) {
        int from = choices.below(sound.length);
        int to = Math.min(sound.length, from + choices.among(List.of(0, 1, 4, 40, sound.length)));
        var result = new ByteArrayOutputStream();
        result.write(sound, 0, from);
        result.writeBytes(choices.bytes());
        result.write(sound, to, sound.length - to);
        return result.size() > 0 && choices.remain() && choices.below(4) == 0
                ? damaged(result.toByteArray(), choices)
                : result.toByteArray();
    }

    private void converse() throws IOException, InterruptedException {
        wanted = choices.below(2) == 0;
        if (wanted) {
            scene.delegate();
        }
        Iterator<Message> script = SCRIPT.iterator();
        while (choices.remain()) {
            switch (choices.below(12)) {
                case 0, 1, 2 -> {
                    for (int count = 1 + choices.below(SCRIPT.size() / 2); count > 0 && script.hasNext(); count--) {
                        scene.send(script.next());
                    }
                }
                case 3 -> scene.host.restart();
                case 4 -> scene.pass(choices.among(List.of(600, 11_000, 3_600_000)));
                case 5 -> sendDirectory();
                case 6 -> decide(choices.among(List.of(Verdict.Decision.values())));
                default -> sendTampered();
            }
        }
        script.forEachRemaining(scene::send);
        scene.host.restart();
        scene.pass(11_000);
        check(wanted || scene.host.operations.isEmpty(), "it runs what nobody has approved");
        check(
                wanted || !Files.exists(scene.host.state.resolve("deployments/" + Scene.APP + "/journal")),
                "it writes down what nobody has approved");
        command(Cast.APPROVER, approver -> {
            for (String id : approver.hostedIds()) {
                approver.ownOrHosted(id).status(Audience.USUAL);
            }
        });
        command(Cast.OWNER, owner -> {
            var app = owner.deployment(Scene.APP);
            app.status(Audience.USUAL);
            app.outputs(Audience.USUAL);
        });
    }

    private void sendTampered() throws IOException {
        Letter sound = CAST.letter(choices.among(CROSSING));
        byte[] body = sound.body();
        do {
            body = Tampering.of(body, choices);
        } while (choices.below(3) == 1 && new String(body, UTF_8).startsWith("{\"format\""));
        Topic topic = sound.topic();
        Instance from = topic.from().equals(Cast.FAR)
                ? new Instance(topic.from().address(), choices.among(List.of("1", "2")))
                : topic.from();
        long sequence = sound.stamp().sequence();
        var stamp = new Stamp(
                choices.among(List.of(sound.stamp().incarnation(), "another")),
                choices.among(List.of(sequence + 100, sequence, Long.MAX_VALUE, Long.MIN_VALUE)));
        scene.send(Cast.message(
                new Letter(new Topic(topic.to(), topic.toInstance(), from, topic.kind(), topic.key()), stamp, body)));
    }

    private void sendDirectory() throws IOException {
        Directory sound = DIRECTORY.directory();
        var newer = new Directory(
                "other",
                sound.serial() + 1 + choices.below(4),
                sound.addresses(),
                sound.revoked(),
                0,
                sound.kept(),
                "");
        byte[] json = Tampering.of(Json.write(newer), choices);
        Message message;
        try {
            message = SignedDirectory.sign(Json.read(Directory.class, json), CAST.ownersIssuer)
                    .messageFrom(Cast.OWNER.address());
        } catch (IOException noDirectory) {
            return;
        }
        scene.send(message);
    }

    private void decide(Verdict.Decision decision) throws InterruptedException {
        wanted |= decision == Verdict.Decision.APPROVE;
        command(Cast.APPROVER, approver -> {
            Approvable app = approver.ownOrHosted(Scene.APP);
            var verdicts = new Verdicts(approver.session(), app);
            if (decision == Verdict.Decision.EVICT) {
                verdicts.evict("");
                return;
            }
            for (Map.Entry<Address, Head> head : app.ownHeads().entrySet()) {
                Review.of(app, head.getKey(), head.getValue(), approver.approvalsOf(app.id()));
            }
            verdicts.give(decision, app.ownHeads(), "");
        });
    }

    private void command(Instance person, Scene.Command command) throws InterruptedException {
        try {
            scene.as(person, command);
        } catch (IOException | EvaluationException refused) {
            // The command line prints these as one line.
        }
    }

    private static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }
}
