package dev.tutti.server.api;

import static dev.tutti.client.summary.Shapes.object;

import dev.tutti.client.RefusedException;
import dev.tutti.client.consent.Review;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Details;
import dev.tutti.client.deployment.History;
import dev.tutti.client.model.Source;
import dev.tutti.client.summary.Shapes;
import dev.tutti.planner.split.Change;
import dev.tutti.planner.split.Ledger;
import dev.tutti.server.live.Lookout;
import dev.tutti.server.live.Picture;
import dev.tutti.server.web.Refusal;
import dev.tutti.server.web.Request;
import dev.tutti.storage.Disk;
import dev.tutti.tosca.Inputs;
import dev.tutti.tosca.Model;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A deployment's history, and what differs between two of its revisions. */
record Revisions(Lookout lookout) {

    Object all(Picture picture, Request request) throws Refusal {
        return entries(picture, request).stream().map(Shapes::of).toList();
    }

    private static List<History.Entry> entries(Picture picture, Request request) throws Refusal {
        String id = Views.statusIn(picture, request).id();
        List<History.Entry> entries = picture.revisions().get(id);
        if (entries == null) {
            throw new Refusal(404, "only its owner has the history of " + id);
        }
        return entries;
    }

    /** Revision 0 is the nothing before the first. */
    Object difference(Picture picture, Request request) throws IOException, InterruptedException {
        List<Integer> numbers = entries(picture, request).stream()
                .map(entry -> entry.revision().number())
                .toList();
        int to = request.number("to", numbers.get(numbers.size() - 1), Integer.MAX_VALUE);
        int before = numbers.stream().filter(number -> number < to).reduce(0, Math::max);
        int from = request.number("from", before, Integer.MAX_VALUE);
        Path scratch = Files.createTempDirectory("tutti-diff");
        try {
            Details then = unpack(request, from, scratch.resolve("from"));
            Details now = unpack(request, to, scratch.resolve("to"));
            var mask = new Mask();
            learn(mask, scratch.resolve("from"), then);
            learn(mask, scratch.resolve("to"), now);
            List<Review.FileChange> files = Review.changes(scratch.resolve("from"), scratch.resolve("to")).stream()
                    .map(file -> new Review.FileChange(
                            file.path(), file.lines().stream().map(mask::over).toList()))
                    .toList();
            return object(
                    "from", from,
                    "to", to,
                    "inputs", differences(then.inputs(), now.inputs(), mask),
                    "nodes", changes(then.ledger().nodes(), now.ledger().nodes(), mask),
                    "files", files.stream().map(Shapes::of).toList());
        } finally {
            Disk.REAL.delete(scratch);
        }
    }

    private Details unpack(Request request, int revision, Path folder) throws IOException, InterruptedException {
        return lookout.ask(shift -> ((Deployment) shift.deployment(request.part("id"))).unpack(revision, folder));
    }

    private static void learn(Mask mask, Path folder, Details details) throws IOException {
        if (Files.exists(folder)) {
            try (Model model = Source.validate(folder, List.of(), Inputs.NONE)) {
                mask.learn(model.topology());
            } catch (InvalidModelException e) {
                throw new RefusedException("the recorded model cannot be read: "
                        + e.problems().get(0).message());
            }
        }
        mask.learnInputs(details.inputs());
    }

    private static List<Object> changes(Map<String, Ledger.Entry> then, Map<String, Ledger.Entry> now, Mask mask) {
        Set<String> names = new TreeSet<>(then.keySet());
        names.addAll(now.keySet());
        List<Object> changes = new ArrayList<>();
        for (String name : names) {
            List<?> differences = differences(valuesOf(then.get(name)), valuesOf(now.get(name)), mask);
            if (!differences.isEmpty()) {
                String action = !then.containsKey(name) ? "added" : !now.containsKey(name) ? "deleted" : "changed";
                changes.add(object("name", name, "action", action, "differences", differences));
            }
        }
        return changes;
    }

    private static Map<String, String> valuesOf(Ledger.@Nullable Entry node) {
        Map<String, String> values = new LinkedHashMap<>();
        if (node != null) {
            values.put("(type)", node.type());
            values.put("(agent)", node.agent());
            values.putAll(node.values());
        }
        return values;
    }

    private static List<?> differences(Map<String, String> then, Map<String, String> now, Mask mask) {
        return Change.Difference.between(then, now).stream()
                .map(each -> Shapes.of(
                        new Change.Difference(each.name(), mask.overAny(each.from()), mask.overAny(each.to()))))
                .toList();
    }
}
