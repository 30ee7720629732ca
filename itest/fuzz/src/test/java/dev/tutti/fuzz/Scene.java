package dev.tutti.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.Operator;
import dev.tutti.client.consent.Verdicts;
import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.model.Source;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Settings;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.document.Request;
import dev.tutti.protocol.document.Verdict;
import dev.tutti.protocol.transport.Message;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** An agent, and the deployment that another organisation wants on it. */
final class Scene implements AutoCloseable {
    static final String APP = "app@other";
    static final Cast CAST;

    /** All that was said while the deployment was made, updated and asked about, but for the verdicts. */
    static final List<Message> SCRIPT;

    static {
        try {
            Path authorities = Files.createTempDirectory("tutti-fuzz");
            CAST = new Cast(authorities);
            HastyDisk.DISK.delete(authorities);
            SCRIPT = rehearse();
        } catch (IOException | GeneralSecurityException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** What an operator does. */
    interface Command {
        void run(Operator operator) throws IOException, InterruptedException, InvalidModelException;
    }

    final Switch broker = new Switch();
    final Box host;

    private final Path folder = Files.createTempDirectory("tutti-fuzz");
    private final List<Box> boxes = new ArrayList<>();
    private final Random random = new Random(1);

    Scene() throws IOException {
        host = add(Cast.HOST);
    }

    private Box add(Instance instance) throws IOException {
        var box = new Box(
                CAST, broker, instance, folder.resolve(instance.address().toString()));
        boxes.add(box);
        return box;
    }

    private static List<Message> rehearse() throws IOException, InterruptedException {
        try (var scene = new Scene();
                InputStream text = Scene.class.getResourceAsStream("shared.yaml")) {
            scene.add(Cast.FAR);
            scene.delegate();
            Path model = Files.createDirectories(scene.folder.resolve("model")).resolve("service.yaml");
            Files.copy(text, model);
            Files.writeString(model.resolveSibling("op.sh"), "true");
            for (String setting : List.of("first", "second")) {
                var inputs = new Inputs(Map.of("setting", setting), null, Map.of(), true);
                scene.as(Cast.OWNER, owner -> {
                    var app = owner.deployment(APP);
                    app.follow(
                            app.deploy(earlier -> Source.read(model, List.of(), inputs), null, any -> true),
                            Audience.USUAL,
                            any -> {});
                    owner.requester()
                            .askAll(List.of(Cast.HOST), Request.READ, Map.of("deployment", APP, "node", "web"));
                    owner.requester()
                            .askAll(
                                    List.of(Cast.HOST),
                                    Request.INVOKE,
                                    Map.of(
                                            "deployment",
                                            APP,
                                            "node",
                                            "web",
                                            "operation",
                                            "Standard.configure",
                                            Request.INPUT + "VALUE",
                                            "1"));
                });
            }
            return scene.broker.published.stream()
                    .filter(message -> message.payload().length > 0
                            && !new String(message.payload(), UTF_8).startsWith("mark")
                            && !message.topic().contains("/audit/")
                            && !Topic.isDirectory(message.topic()))
                    .toList();
        }
    }

    /** The first letter of a kind that one has sent to the host. */
    static Letter first(Topic.Kind kind, Instance from) {
        return SCRIPT.stream()
                .map(CAST::letter)
                .filter(letter -> letter.topic().kind() == kind
                        && letter.topic().from().equals(from)
                        && letter.topic().to().equals(Cast.HOST.address()))
                .findFirst()
                .orElseThrow();
    }

    void delegate() {
        host.settings = new Settings(false, Map.of("other", new Settings.Terms(true, null, Set.of())));
    }

    void send(Message message) {
        broker.publish(message);
        settle();
    }

    void pass(long millis) {
        broker.now += millis;
        settle();
    }

    private void settle() {
        boxes.forEach(Box::settle);
    }

    void as(Instance person, Command command) throws IOException, InterruptedException {
        Path home = folder.resolve(person.address().toString());
        var session =
                new Session(broker.connect(this::settle), CAST.keyringOf(person, home), random, Duration.ofMinutes(2));
        try (var operator = new Operator(session, List.of(), HastyDisk.DISK, home)) {
            command.run(operator);
        } catch (InvalidModelException e) {
            throw new IllegalStateException(e);
        }
        settle();
    }

    void approve() throws IOException, InterruptedException {
        as(Cast.APPROVER, approver -> {
            Approvable app = approver.ownOrHosted(APP);
            new Verdicts(approver.session(), app).give(Verdict.Decision.APPROVE, app.ownHeads(), "");
        });
    }

    @Override
    public void close() throws IOException {
        HastyDisk.DISK.delete(folder);
    }
}
