package dev.tutti.planner.unit;

import static dev.tutti.planner.unit.Lifecycle.STANDARD;

import dev.tutti.planner.TuttiTypes;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Expression;
import dev.tutti.tosca.model.Node;
import dev.tutti.tosca.model.Operation;
import dev.tutti.tosca.model.Reference;
import dev.tutti.tosca.model.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Spells out what a node's images imply, since an executor sees one operation at a time. */
final class Containers {
    private static final String ARCHIVES = "tutti.archives";

    private Containers() {}

    /** A node whose create is an image is a container of it, unless it waits for outputs from that image. */
    static @Nullable Operation find(Node node, Lifecycle lifecycle, String name) {
        Operation written = lifecycle.find(node.interfaces(), name);
        Operation create = STANDARD.find(node.interfaces(), "create");
        if (create == null
                || !create.primary().isImage()
                || !create.outputs().isEmpty()
                || name.equals("configure")
                || (written != null && !isSameImage(written.primary(), create.primary()))) {
            return written;
        }
        Map<String, Expression> inputs = new HashMap<>();
        if (name.equals("create") || name.equals("start")) {
            inputs.putAll(create.inputs());
        } else if (name.equals("check") && (written != null || !startsIt(node, create))) {
            return written;
        }
        if (written == null) {
            return new Operation(service(create), List.of(), null, inputs, Map.of(), create.position());
        }
        inputs.putAll(written.inputs());
        return new Operation(
                service(create),
                written.dependencies(),
                written.timeout(),
                inputs,
                written.outputs(),
                written.position());
    }

    /** Tells an operation that needs images which of the node's artifacts hold some. */
    static Operation withArchives(Node node, Operation operation) {
        Type type = TuttiTypes.typeOf(operation.primary());
        if (!operation.primary().isImage() && !type.isA(TuttiTypes.CONTAINERS)) {
            return operation;
        }
        List<Reference> archives = new ArrayList<>();
        new TreeMap<>(node.artifacts()).forEach((name, artifact) -> {
            if (TuttiTypes.typeOf(artifact).isA(TuttiTypes.IMAGE_ARCHIVE)) {
                archives.add(new Reference.ArtifactFile(node.name(), name, artifact.position()));
            }
        });
        if (archives.isEmpty()) {
            return operation;
        }
        Map<String, Expression> inputs = new HashMap<>(operation.inputs());
        inputs.put(ARCHIVES, Expression.list(archives));
        return operation.with(inputs);
    }

    private static boolean startsIt(Node node, Operation create) {
        Operation start = STANDARD.find(node.interfaces(), "start");
        return start == null || isSameImage(start.primary(), create.primary());
    }

    private static boolean isSameImage(Artifact artifact, Artifact image) {
        return artifact.isImage() && artifact.file().equals(image.file());
    }

    private static Artifact service(Operation create) {
        Artifact image = create.primary();
        return new Artifact(Type.of(TuttiTypes.IMAGE_SERVICE, Artifact.IMAGE), image.file(), image.position());
    }
}
