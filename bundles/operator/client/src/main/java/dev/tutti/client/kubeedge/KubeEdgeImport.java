package dev.tutti.client.kubeedge;

import dev.tutti.client.RefusedException;
import dev.tutti.tosca.Yaml;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gathers DeviceModels and Devices from any number of files, and gives them as one service template. */
public final class KubeEdgeImport {
    private static final String GROUP = "devices.kubeedge.io/";
    private static final List<String> VERSIONS = List.of("v1alpha1", "v1alpha2", "v1beta1");

    /**
     * The outcome.
     *
     * @param losses what is not in the template, or not as it was
     */
    public record Result(List<String> lines, int models, int devices, List<Problem> losses) {}

    private final Map<ResourceName, DeviceModel> models = new LinkedHashMap<>();
    private final Map<ResourceName, DeviceResource> devices = new LinkedHashMap<>();
    private final Losses losses = new Losses();
    private final List<Problem> problems = new ArrayList<>();

    /** The stream is closed. {@code name} is the file's, for messages. */
    public void read(String name, InputStream file) throws IOException {
        try {
            Yaml.readEach(name, file, this::take);
        } catch (InvalidModelException e) {
            problems.addAll(e.problems());
        }
    }

    private void take(Yaml resource) {
        if (resource.isList()) {
            resource.items().forEach(this::take);
            return;
        } else if (!resource.get("kind").exists()) {
            resource.problem(
                    "this is no Kubernetes resource, as it has no kind; pass what `kubectl get devicemodels,devices -o yaml` prints");
            return;
        }
        String kind = ResourceName.required(resource.get("kind"));
        if (kind.endsWith("List")) {
            resource.get("items").items().forEach(this::take);
            return;
        }
        String api = ResourceName.required(resource.get("apiVersion"));
        String version = api.substring(api.indexOf('/') + 1);
        if (!api.startsWith(GROUP) || kind.equals("DeviceStatus")) {
            losses.add(
                    resource.get("kind"),
                    kind + " of " + api + " is left out: only KubeEdge's DeviceModel and Device are read");
        } else if (!VERSIONS.contains(version)) {
            resource.get("apiVersion").problem("unknown version " + version + "; " + Yaml.choices(version, VERSIONS));
        } else if (resource.get("kind")
                .oneOf("kind", List.of("Device", "DeviceModel"))
                .isPresent()) {
            take(resource, kind, version.equals("v1beta1"));
        }
    }

    /** As with kubectl apply, a later resource takes the place of an earlier one. */
    private void take(Yaml resource, String kind, boolean namespaced) {
        losses.addKeysBut(resource, List.of("apiVersion", "kind", "metadata", "spec", "status"));
        ResourceName name = ResourceName.of(resource);
        Object earlier = kind.equals("Device")
                ? devices.put(name, DeviceResource.read(resource, namespaced, losses))
                : models.put(name, DeviceModel.read(resource, losses));
        if (earlier != null) {
            losses.add(
                    resource.get("metadata").get("name"),
                    "this " + kind + " " + name + " takes the place of an earlier one");
        }
    }

    /** Throws with all that is wrong in any of the files. */
    public Result finish() throws InvalidModelException, RefusedException {
        Map<DeviceResource, DeviceModel> modelled = new LinkedHashMap<>();
        for (DeviceResource device : problems.isEmpty() ? devices.values() : List.<DeviceResource>of()) {
            modelOf(device).ifPresent(model -> modelled.put(device, model));
        }
        if (!problems.isEmpty()) {
            throw new InvalidModelException(problems);
        } else if (models.isEmpty()) {
            throw new RefusedException("there is no DeviceModel or Device of devices.kubeedge.io in these files");
        }
        List<String> lines = new Translation(models.values(), modelled, losses).lines();
        return new Result(lines, models.size(), devices.size(), losses.all());
    }

    /** A file that names no namespace may be applied in any, so the only model of a name is meant. */
    private Optional<DeviceModel> modelOf(DeviceResource device) {
        DeviceModel exact = models.get(device.model());
        List<DeviceModel> found = exact != null
                ? List.of(exact)
                : models.values().stream()
                        .filter(model ->
                                model.name().name().equals(device.model().name()))
                        .toList();
        if (found.size() != 1) {
            problems.add(new Problem(
                    device.modelNamedAt(),
                    "there is no DeviceModel " + device.model()
                            + " in these files; pass its file too, or correct the name"));
        }
        return found.size() == 1 ? Optional.of(found.get(0)) : Optional.empty();
    }
}
