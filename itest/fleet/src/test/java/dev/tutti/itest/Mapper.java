package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.tutti.broker.LoopbackPort;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A gateway's local broker on a free port, with {@code mosquitto_pub} and {@code mosquitto_sub} as the mapper. */
final class Mapper implements AutoCloseable {
    static final String DEVICE = "$hw/events/device/";

    final int port;
    private final Path folder;
    private final List<Process> processes = new ArrayList<>();
    private List<String> login = List.of();
    private int forgotten;
    private int questions;

    Mapper(Path folder) throws IOException {
        this.folder = Files.createTempDirectory(folder, "mapper");
        port = LoopbackPort.free();
    }

    /** The line of {@code agent.yaml} that leads an agent here. */
    String setting() {
        return "twins: {broker: 'mqtt://127.0.0.1:" + port + "'}\n";
    }

    /** The broker will let in only this user. */
    Mapper demanding(String user, String password) {
        login = List.of("-u", user, "-P", password);
        new Command(folder, List.of("mosquitto_passwd", "-c", "-b", "passwords", user, password))
                .result()
                .ok();
        return this;
    }

    Mapper startBroker() throws IOException {
        String guard = login.isEmpty() ? "allow_anonymous true" : "password_file " + folder.resolve("passwords");
        Path settings = Files.writeString(
                folder.resolve("mosquitto.conf"),
                "user %s\nlistener %d 127.0.0.1\n%s\n".formatted(System.getProperty("user.name"), port, guard));
        launch("log", List.of("/usr/sbin/mosquitto", "-c", settings.toString()));
        Await.until(() -> publish("$hw/ready", "yes", "-r"));
        return this;
    }

    /** Starts the broker, and listens to all that is said there. */
    Mapper start() throws IOException {
        startBroker();
        launch("heard", client("mosquitto_sub", "-v", "-t", "$hw/ready", "-t", "$hw/events/#"));
        forgotten = 0;
        Await.until(() -> assertThat(lines()).contains("$hw/ready yes"));
        return this;
    }

    void awaitAgent() {
        Await.until(() -> assertThat(folder.resolve("log")).content().contains(" as tutti"));
    }

    private void launch(String output, List<String> command) throws IOException {
        processes.add(new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(output).toFile())
                .start());
    }

    List<String> client(String program, String... arguments) {
        return Stream.of(List.of(program, "-h", "127.0.0.1", "-p", "" + port), login, List.of(arguments))
                .flatMap(List::stream)
                .toList();
    }

    void publish(String topic, String payload, String... options) throws IOException {
        Path file = Files.writeString(folder.resolve("payload"), payload);
        List<String> command = new ArrayList<>(client("mosquitto_pub", "-q", "1", "-t", topic, "-f", file.toString()));
        command.addAll(List.of(options));
        new Command(folder, command).result().ok();
    }

    /** Publishes each line as a message, as fast as it can. */
    void flood(String topic, List<String> payloads) throws IOException {
        Files.write(folder.resolve("lines"), payloads);
        List<String> command = new ArrayList<>(List.of("sh", "-c", "exec \"$@\" <lines", "-"));
        command.addAll(client("mosquitto_pub", "-t", topic, "-l"));
        new Command(folder, command).result().ok();
    }

    static String update(String value, String side, Object text) {
        return "\"twin\": {\"%s\": {\"%s\": {\"value\": \"%s\"}}}".formatted(value, side, text);
    }

    /** Reports a value until the agent has taken it, so that it may still be connecting. */
    void report(String device, String value, Object text) {
        Await.until(() -> assertThat(askBriefly(DEVICE + device + "/twin/update", update(value, "actual", text))
                        .text("code"))
                .isEqualTo("null"));
    }

    /** The twin's values, once the agent knows the device. */
    Tree twin(String device) {
        List<Tree> answers = new ArrayList<>();
        Await.until(() -> {
            answers.add(0, askBriefly(DEVICE + device + "/twin/get", "").get("twin"));
            assertThat(answers.get(0).value()).isNotNull();
        });
        return answers.get(0);
    }

    /** Publishes an object with these fields and an event id, and returns the answer that has that id. */
    Tree ask(String topic, String fields) throws IOException, InterruptedException {
        return ask(topic, fields, 6_000);
    }

    /** The same, for a caller who asks again if nobody was listening yet. */
    Tree askBriefly(String topic, String fields) throws IOException, InterruptedException {
        return ask(topic, fields, 200);
    }

    private Tree ask(String topic, String fields, int mostTries) throws IOException, InterruptedException {
        String event = "question " + ++questions;
        publish(topic, "{\"event_id\": \"" + event + "\"" + (fields.isEmpty() ? "" : ", ") + fields + "}");
        for (int tries = 0; tries < mostTries; tries++) {
            for (Tree answer : heard(topic + "/result")) {
                if (answer.text("event_id").equals(event)) {
                    return answer;
                }
            }
            Thread.sleep(10);
        }
        throw new AssertionError("no answer on " + topic + "/result");
    }

    /** Since {@link #forget}, in order. */
    List<Tree> heard(String topic) throws IOException {
        List<Tree> messages = new ArrayList<>();
        List<String> lines = lines();
        for (String line : lines.subList(forgotten, lines.size())) {
            if (line.startsWith(topic + " ")) {
                messages.add(new Tree(JSON.std.anyFrom(line.substring(topic.length()))));
            }
        }
        return messages;
    }

    void awaitDelta(String device, String value, Object text) {
        Await.until(() -> assertThat(heard(DEVICE + device + "/twin/update/delta"))
                .anyMatch(delta -> delta.get("delta").text(value).equals(text.toString())));
    }

    Mapper forget() throws IOException {
        forgotten = lines().size();
        return this;
    }

    private List<String> lines() throws IOException {
        String text = Files.readString(folder.resolve("heard"));
        return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    }

    @Override
    public void close() {
        stop();
    }

    /** The broker can be started again. */
    void stop() {
        processes.forEach(Process::destroy);
        processes.forEach(process -> process.onExit().join());
        processes.clear();
    }
}
