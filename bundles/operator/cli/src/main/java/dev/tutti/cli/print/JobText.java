package dev.tutti.cli.print;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.consent.Review;
import dev.tutti.client.job.Job;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.content.Parcel;
import dev.tutti.protocol.document.JobOrder;
import dev.tutti.protocol.document.JobReport.Standing;
import dev.tutti.protocol.document.JobReport.State;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Jobs as lines, and as JSON. */
public final class JobText {
    private static final int LONGEST_COMMAND = 60;

    private JobText() {}

    public static Map<String, @Nullable Object> summaryOf(Job job) {
        return headOf(job, job.stateOf(job.parts()));
    }

    private static Map<String, @Nullable Object> headOf(Job job, State state) {
        JobOrder order = job.order();
        return Shapes.object(
                "id", job.name(),
                "agent", order.agent(),
                "state", state.toString(),
                "command", order.task().command(),
                "selector", Shapes.orNull(order.selector()),
                "by", order.author() + "@" + order.name().owner(),
                "submitted", dateOf(order.issued()),
                "expires", dateOf(order.expires()));
    }

    public static Map<String, @Nullable Object> shapeOf(
            Job job, State state, List<Map<String, @Nullable Object>> instances) {
        Map<String, @Nullable Object> shape = headOf(job, state);
        shape.put("instances", instances);
        return shape;
    }

    public static Map<String, @Nullable Object> shapeOf(Job.Part part) {
        return Shapes.object(
                "agent", part.instance().address().toString(),
                "instance", part.instance().name(),
                "state", part.state().toString(),
                "exitCode", part.report().standing().exitCode(),
                "note", Shapes.orNull(noteOn(part)),
                "files",
                        part.report().files().items().stream()
                                .map(Parcel.Item::path)
                                .toList());
    }

    static String noteOn(Job.Part part) {
        Standing standing = part.report().standing();
        if (!part.online() && !(part.confirmed() && part.state().isFinal())) {
            standing = standing.noting("it is offline");
        }
        return (part.report().withheld()
                        ? standing.noting("its output stays within "
                                + part.instance().address().organisation())
                        : standing)
                .note();
    }

    public static List<String> list(List<Job> jobs) {
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (Job job : jobs) {
            Map<String, @Nullable Object> row = summaryOf(job);
            String command = ReviewText.visible(quoted(job.order().task().command()));
            row.put(
                    "command",
                    command.length() > LONGEST_COMMAND ? command.substring(0, LONGEST_COMMAND) + "..." : command);
            rows.add(row);
        }
        return Texts.table(rows, "id", "agent", "state", "by", "submitted", "command");
    }

    public static List<String> status(Job job) {
        List<Job.Part> parts = job.parts();
        List<String> lines = new ArrayList<>(List.of(job.name() + ": " + job.stateOf(parts)));
        terms(job.order()).forEach(line -> lines.add(ReviewText.visible(line)));
        lines.addAll(Texts.table(
                parts.stream()
                        .map(part -> Shapes.object(
                                "instance", part.instance(),
                                "state", part.state(),
                                "exit", part.report().standing().exitCode(),
                                "note", noteOn(part)))
                        .toList(),
                "instance",
                "state",
                "exit",
                "note"));
        return lines;
    }

    public static List<String> review(Job job, List<Review.FileChange> files) {
        JobOrder order = job.order();
        List<String> lines = new ArrayList<>(
                List.of(job.name() + ": digest " + order.digest().substring(0, 16)));
        lines.addAll(terms(order));
        if (order.isAbroad()) {
            lines.add("  Once it is approved, " + order.name().owner() + " gets its output and those files.");
        }
        for (Review.FileChange file : files) {
            lines.add("  === " + file.path());
            file.lines().forEach(line -> lines.add("  " + line));
        }
        return lines.stream().map(ReviewText::visible).toList();
    }

    public static Map<String, @Nullable Object> reviewShapeOf(Job job, List<Review.FileChange> files) {
        JobOrder.Task task = job.order().task();
        Map<String, @Nullable Object> shape = summaryOf(job);
        shape.putAll(Shapes.object(
                "instance", job.order().instance(),
                "digest", job.order().digest(),
                "environment", task.environment(),
                "secrets", task.secrets(),
                "get", task.get(),
                "maxTime", task.timeout(),
                "files",
                        files.stream()
                                .map(file -> Shapes.object("path", file.path(), "lines", file.lines()))
                                .toList()));
        return shape;
    }

    private static List<String> terms(JobOrder order) {
        JobOrder.Task task = order.task();
        List<List<String>> rows = new ArrayList<>();
        BiConsumer<String, String> row = (name, text) -> rows.add(List.of("  " + name, text));
        row.accept("command", quoted(task.command()));
        row.accept(
                "on",
                (order.instance().equals(Instance.ALL)
                                ? order.agent()
                                : new Instance(order.address(), order.instance()))
                        + " " + order.selector());
        row.accept("by", order.author() + "@" + order.name().owner() + ", " + dateOf(order.issued()));
        row.accept("expires", dateOf(order.expires()) + "; it may run for " + task.timeout() + " s");
        task.environment().forEach((name, value) -> row.accept("env", name + "=" + quoted(List.of(value))));
        task.secrets().forEach((name, secret) -> row.accept("secret", name + "=" + secret));
        if (!task.put().items().isEmpty()) {
            row.accept(
                    "put",
                    Texts.count(task.put().items().size(), "file") + ", "
                            + Texts.count(task.put().size(), "byte"));
        }
        task.get().forEach(path -> row.accept("get", quoted(List.of(path))));
        return Texts.aligned(rows);
    }

    /** As a shell would have to be told, so that it is plain where each word ends. */
    private static String quoted(List<String> words) {
        return words.stream()
                .map(word -> word.matches("[\\w./:=@%+,-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" "));
    }

    private static String dateOf(long millis) {
        return Instant.ofEpochSecond(millis / 1000).toString();
    }
}
