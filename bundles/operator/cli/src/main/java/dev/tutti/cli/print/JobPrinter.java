package dev.tutti.cli.print;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tutti.client.job.Job;
import dev.tutti.client.job.Listening;
import dev.tutti.client.job.Results;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.JobOutput;
import dev.tutti.protocol.document.JobReport.State;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Shows a job as it goes on. The output of one instance goes to a pipe or a file byte for byte. Any other goes by lines
 * that cannot drive a terminal.
 */
public final class JobPrinter implements Listening.Observer {
    private static final int LONGEST_LINE = 64 << 10;
    private static final Set<State> NOT_WORTH_A_LINE =
            Set.of(State.PENDING, State.FETCHING, State.RUNNING, State.SENDING, State.SUCCEEDED, State.SKIPPED);

    private final Job job;
    private final Terminal terminal;
    private final boolean json;
    private final boolean prefixed;
    private final Path into;
    private final List<PrintStream> streams = List.of(System.out, System.err);
    private final List<Boolean> watched = List.of(Terminal.isTerminal(1), Terminal.isTerminal(2));

    /** For JSON all of the output, and else what has come of a line. */
    private final Map<Instance, List<ByteArrayOutputStream>> held = new HashMap<>();

    private final Map<Instance, List<Path>> saved = new HashMap<>();
    private final Map<Instance, String> said = new HashMap<>();
    private boolean lostFiles;
    private boolean hinted;

    public JobPrinter(Job job, Terminal terminal, boolean json, boolean prefixed, Path into) {
        this.job = job;
        this.terminal = terminal;
        this.json = json;
        this.prefixed = prefixed;
        this.into = into;
    }

    @Override
    public void output(Instance instance, int stream, byte[] bytes) {
        ByteArrayOutputStream line = heldOf(instance).get(stream);
        if (json) {
            line.writeBytes(bytes);
        } else if (!prefixed && !watched.get(stream)) {
            streams.get(stream).writeBytes(bytes);
            streams.get(stream).flush();
        } else {
            List<String> lines = new ArrayList<>();
            for (byte each : bytes) {
                if (each == '\n' || line.size() >= LONGEST_LINE) {
                    lines.add(take(instance, line));
                }
                if (each != '\n') {
                    line.write(each);
                }
            }
            write(stream, lines);
        }
    }

    private String take(Instance instance, ByteArrayOutputStream line) {
        String text = line.toString(UTF_8).replaceFirst("\r$", "");
        line.reset();
        return (prefixed ? nameOf(instance) + ": " : "") + Terminal.harmless(text) + "\n";
    }

    private void write(int stream, List<String> lines) {
        streams.get(stream).writeBytes(String.join("", lines).getBytes(UTF_8));
        streams.get(stream).flush();
    }

    @Override
    public void changed(Job.Part part) throws InterruptedException {
        if (part.state().isFinal()) {
            flush(part.instance());
            save(part);
        }
        if (part.confirmed()) {
            say(part, !NOT_WORTH_A_LINE.contains(part.state()));
        }
        if (part.state() == State.AWAITING_APPROVAL && !hinted) {
            hinted = true;
            terminal.note("That is given with `tutti job approve "
                    + (job.order().isAbroad() ? job.order().id() : job.name()) + "`.");
        }
    }

    private void say(Job.Part part, boolean evenWithoutNote) {
        Integer code = part.report().standing().exitCode();
        String note = JobText.noteOn(part);
        String line = "tutti: " + nameOf(part.instance()) + ": " + part.state()
                + (code == null || code == 0 ? "" : " with exit code " + code)
                + (note.isEmpty() ? "" : ": " + note);
        if ((evenWithoutNote || !note.isEmpty()) && !line.equals(said.put(part.instance(), line))) {
            terminal.note(line);
        }
    }

    /** One instance's trouble must not cost the files of the others. */
    private void save(Job.Part part) throws InterruptedException {
        try {
            List<Path> files = new Results(job, part).saveIn(into);
            saved.put(part.instance(), files);
            if (!files.isEmpty() && !json) {
                terminal.note("tutti: " + nameOf(part.instance()) + ": " + Texts.count(files.size(), "file") + " in "
                        + into.resolve(part.instance().name()));
            }
        } catch (IOException e) {
            lostFiles = true;
            terminal.note("tutti: " + nameOf(part.instance()) + ": cannot fetch its files into " + into + ": "
                    + e.getMessage());
        }
    }

    private void flush(Instance instance) {
        for (int stream = 0; stream < streams.size() && !json; stream++) {
            ByteArrayOutputStream line = heldOf(instance).get(stream);
            write(stream, line.size() == 0 ? List.of() : List.of(take(instance, line)));
        }
    }

    public boolean hasLostFiles() {
        return lostFiles;
    }

    /** Whether the reader of the output has gone, as {@code head} does. */
    public boolean isUnheard() {
        return System.out.checkError();
    }

    public void finish(List<Job.Part> parts, State state) throws IOException {
        for (Job.Part part : parts) {
            flush(part.instance());
            say(part, !part.state().isFinal() || !part.confirmed());
        }
        if (json) {
            terminal.json(JobText.shapeOf(
                    job, state, parts.stream().map(this::shapeOf).toList()));
        } else if (parts.size() > 1) {
            Map<State, Long> counts =
                    parts.stream().collect(Collectors.groupingBy(Job.Part::state, TreeMap::new, Collectors.counting()));
            terminal.note("tutti: "
                    + counts.entrySet().stream()
                            .map(each -> each.getValue() + " " + each.getKey())
                            .collect(joining(", ")));
        } else if (parts.isEmpty()) {
            terminal.note("tutti: no instance of " + job.order().agent() + " has answered");
        }
    }

    private Map<String, @Nullable Object> shapeOf(Job.Part part) {
        Map<String, @Nullable Object> shape = JobText.shapeOf(part);
        for (int stream = 0; stream < streams.size(); stream++) {
            shape.put(
                    JobOutput.STREAMS.get(stream),
                    heldOf(part.instance()).get(stream).toString(UTF_8));
        }
        shape.put(
                "saved",
                saved.getOrDefault(part.instance(), List.of()).stream()
                        .map(Path::toString)
                        .toList());
        return shape;
    }

    private List<ByteArrayOutputStream> heldOf(Instance instance) {
        return held.computeIfAbsent(instance, any -> List.of(new ByteArrayOutputStream(), new ByteArrayOutputStream()));
    }

    private static String nameOf(Instance instance) {
        return instance.address().name() + "/" + instance.name();
    }
}
