package dev.tutti.planner;

import static java.util.Objects.requireNonNull;

import dev.tutti.tosca.Profile;
import dev.tutti.tosca.model.Artifact;
import dev.tutti.tosca.model.Capability;
import dev.tutti.tosca.model.Type;
import dev.tutti.tosca.model.Value;
import java.util.List;
import java.util.Objects;

/** The types that mean something to the planner, and the profile that defines Tutti's own. */
public final class TuttiTypes {
    public static final Profile PROFILE =
            new Profile("dev.tutti:1.0", requireNonNull(TuttiTypes.class.getResource("profile.yaml")));

    public static final String HOSTED_ON = "HostedOn";
    public static final String CONNECTS_TO = "ConnectsTo";
    public static final String CONNECTS_WHEN_READY = "tutti.relationships.ConnectsWhenReady";
    public static final String AGENT_GROUP = "AgentGroupDefinition";
    public static final String SELECTOR = "selector";
    public static final String COUNT = "count";
    public static final String RETIRE_AFTER = "retire_after";
    public static final String UPDATE_POLICY = "tutti.policies.Update";
    public static final String HEALTH_POLICY = "tutti.policies.Health";
    public static final String ROLLOUT_POLICY = "tutti.policies.Rollout";
    public static final String ALL_OR_NOTHING_POLICY = "tutti.policies.AllOrNothing";
    public static final String VISIBILITY_POLICY = "tutti.policies.Visibility";

    public static final String NEEDS_POLICY = "tutti.policies.Needs";

    /** The properties of a host capability that are reserved. */
    public static final List<String> SIZES = List.of("num_cpus", "mem_size", "disk_size");

    public static final String PLUGIN = "tutti.nodes.Plugin";
    public static final String SECRET = "tutti.nodes.Secret";
    public static final String SECRET_STEP = "tutti.artifacts.Secret";
    public static final String INSTANCE_STEP = "tutti.artifacts.Instance";
    public static final String PROCESS = "tutti.artifacts.Process";
    public static final String INSTALLER = "tutti.artifacts.Installer";
    public static final String RUNTIME = "tutti.artifacts.Runtime";
    public static final String PLAYBOOK = "tutti.artifacts.Playbook";
    public static final String CONTAINERS = "tutti.artifacts.Containers";
    public static final String IMAGE_ARCHIVE = "tutti.artifacts.ImageArchive";
    /** An image that keeps running as its node, where any other runs to its end. No model names this type. */
    public static final String IMAGE_SERVICE = "tutti.artifacts.ImageService";

    public static final String SETTINGS = "tutti.artifacts.Settings";
    public static final String SELECTION = "tutti.artifacts.Selection";
    public static final String FEED = "tutti.artifacts.Feed";
    public static final String DEVICE = "tutti.nodes.Device";
    public static final String TWIN_STEP = "tutti.artifacts.Twin";

    /** The attribute in which a device has all that its operators are shown. */
    public static final String TWIN = "twin";

    public static final String ADDRESS = "tutti.artifacts.Address";

    private static final String BUILTIN = "tutti.artifacts.Builtin";
    /** Stands in for a missing stop or delete, after which the agent ends whatever the node has left running. */
    public static final Type NO_SCRIPT = Type.of(BUILTIN);

    private static final Type SCRIPT = Type.of("tosca.artifacts.Implementation.Bash");

    private TuttiTypes() {}

    /** The type of an artifact that the planner adds to a model, with the lineage that the profile would give it. */
    public static Type builtin(String name) {
        return Type.of(name, BUILTIN, "tosca.artifacts.Implementation", "tosca.artifacts.Root");
    }

    /** Whether a type has this last name, or derives from one that has: models and 2.0 profiles declare their own. */
    public static boolean isCalled(Type type, String name) {
        for (String each : type.lineage()) {
            if (each.endsWith(name)
                    && (each.equals(name) || ".:".indexOf(each.charAt(each.length() - name.length() - 1)) >= 0)) {
                return true;
            }
        }
        return false;
    }

    /** Before Simple Profile 1.1, a Container had the sizes that a Compute has now. */
    public static boolean statesNeeds(Capability capability) {
        return (isCalled(capability.type(), "Compute") || isCalled(capability.type(), "Container"))
                && SIZES.stream()
                        .map(capability.values().properties()::get)
                        .anyMatch(size -> size != null && !size.value().equals(Value.NULL));
    }

    /** Whether a policy of this type says when a revision is taken up. */
    public static boolean governsRollout(Type policy) {
        return policy.isA(ROLLOUT_POLICY) || policy.isA(ALL_OR_NOTHING_POLICY);
    }

    /** What follows the name of an artifact type that has no executor, if that ships with the CLI. */
    public static String wayToGet(String artifactType) {
        return artifactType.equals(TWIN_STEP) ? " (`tutti plugin install twins --to AGENT` installs it)" : "";
    }

    /** Whether the artifact is a file in the model, which has to travel with it. */
    public static boolean isFile(Artifact artifact) {
        return !typeOf(artifact).isA(BUILTIN) && !artifact.isImage();
    }

    /** The type that picks an artifact's executor. The extension of a file may be all that there is to go by. */
    public static Type typeOf(Artifact artifact) {
        Type type = artifact.type();
        if (type != null || artifact.file().isEmpty()) {
            return Objects.requireNonNullElse(type, NO_SCRIPT);
        }
        return switch (artifact.file().substring(artifact.file().lastIndexOf('.') + 1)) {
            case "py" -> Type.of("tosca.artifacts.Implementation.Python");
            case "yaml", "yml" -> Type.of(PLAYBOOK);
            default -> SCRIPT;
        };
    }
}
