package dev.tutti.client.twin;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.session.Asking;
import dev.tutti.client.session.Requester;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Instance;
import dev.tutti.planner.reconcile.Status;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import dev.tutti.tosca.Yaml;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The devices of one deployment: from its gateways' last reports, or asked of those that can answer. */
public final class Twins {
    /** The links are poor, so asking is for a close look at a few. */
    private static final int MOST_ASKED_TWINS = 100;

    private static final int MOST_ASKED_INSTANCES = 16;
    private static final long PATIENCE = 3_000;

    /**
     * A twin with its recent values.
     *
     * @param recent by value, milliseconds since the epoch with a number; none unless the twin is live
     */
    public record CloseUp(DeviceTwin twin, Map<String, List<List<Number>>> recent) {}

    private final Session session;
    private final Requester requester;
    private final Approvable deployment;

    /** By their JSON, so that only those that have changed are read again. */
    private Map<String, Telling> tellings = Map.of();

    private record Listed(DeploymentStatus status, long version, List<DeviceTwin> twins) {}

    private @Nullable Listed listed;

    public Twins(Session session, Requester requester, Approvable deployment) {
        this.session = session;
        this.requester = requester;
        this.deployment = deployment;
    }

    /** Sends nothing to a gateway. Each device of each instance that takes part in it, by name. */
    public List<DeviceTwin> reported(DeploymentStatus status) throws IOException, InterruptedException {
        long version = deployment.version();
        Listed last = listed;
        if (last == null || last.version() != version || !last.status().equals(status)) {
            last = new Listed(status, version, List.copyOf(list(status)));
            listed = last;
        }
        return last.twins();
    }

    private List<DeviceTwin> list(DeploymentStatus status) throws IOException, InterruptedException {
        Intent intent = intent();
        if (intent != null && intent.devices().isEmpty()) {
            return List.of();
        }
        Map<String, Telling> known = tellings;
        tellings = new HashMap<>();
        List<DeviceTwin> twins = new ArrayList<>();
        for (InstanceStatus gateway : status.instances()) {
            Map<String, Telling> told = new HashMap<>();
            for (String json :
                    gateway.instance().isEmpty() ? List.<String>of() : deployment.twinsToldBy(instanceOf(gateway))) {
                Telling telling = known.containsKey(json) ? known.get(json) : Telling.read(json);
                tellings.put(json, telling);
                told.put(telling.node(), telling);
            }
            for (Status unit : gateway.units()) {
                if (!unit.link()
                        && !unit.standsBy()
                        && (intent != null ? intent.devices() : told.keySet()).contains(unit.node())) {
                    twins.add(twin(status.id(), gateway, unit.node(), told.get(unit.node()), false, intent));
                }
            }
        }
        twins.sort(Comparator.comparing(DeviceTwin::device));
        return twins;
    }

    /** Those of a device, or of all, behind these instances. Throws if one that is named is not there. */
    public List<DeviceTwin> reported(@Nullable String device, Audience audience)
            throws IOException, InterruptedException {
        DeploymentStatus status = deployment.status(Audience.USUAL);
        List<DeviceTwin> all = reported(status);
        if (device != null) {
            checkAmong(
                    status.id(),
                    device,
                    all.stream().map(DeviceTwin::device).distinct().toList());
        }
        List<DeviceTwin> chosen = all.stream()
                .filter(twin -> (device == null || twin.device().equals(device))
                        && audience.includes(
                                twin.gateway().agent(), twin.gateway().instance()))
                .toList();
        if (chosen.isEmpty() && audience.only() != null) {
            throw noSuchInstance(status.id(), audience.only(), device == null ? "a device" : device);
        }
        return chosen;
    }

    /** The same twins as they are now, if they are few. One whose gateway does not answer soon stays as it is. */
    public List<DeviceTwin> refreshed(List<DeviceTwin> twins) throws IOException, InterruptedException {
        Map<Instance, Reply> replies = ask(twins, Map.of());
        Intent intent = intent();
        return twins.stream()
                .map(twin -> refreshed(twin, partsFor(twin, replies), intent))
                .toList();
    }

    /** A device's twins, once its gateways that are online have told of the revision that they have just taken up. */
    public List<DeviceTwin> settled(String device, Audience audience) throws IOException, InterruptedException {
        long until = session.line().millis() + PATIENCE;
        while (true) {
            long version = deployment.version();
            List<DeviceTwin> twins = refreshed(reported(device, audience));
            if (twins.stream()
                            .noneMatch(twin -> twin.gateway().online()
                                    && twin.values().stream().anyMatch(TwinValue::pending))
                    || !session.await(
                            "the gateways", until - session.line().millis(), () -> deployment.version() != version)
                    || session.line().millis() >= until) {
                return twins;
            }
        }
    }

    /** The twins of one device, with only these values; with all if none is named. */
    public static List<DeviceTwin> only(List<String> names, List<DeviceTwin> twins) throws RefusedException {
        Set<String> known = new TreeSet<>();
        twins.forEach(twin -> twin.values().forEach(value -> known.add(value.name())));
        for (String name : names) {
            if (!twins.isEmpty() && !known.contains(name)) {
                throw noSuchValue(twins.get(0).device(), name, known);
            }
        }
        return twins.stream()
                .map(twin -> twin.only(value -> names.isEmpty() || names.contains(value.name())))
                .toList();
    }

    public CloseUp closeUp(DeviceTwin twin) throws IOException, InterruptedException {
        Map<String, String> parts = partsFor(twin, ask(List.of(twin), Map.of("history", "true")));
        return new CloseUp(
                refreshed(twin, parts, intent()), Telling.pointsIn(parts.getOrDefault("history " + twin.device(), "")));
    }

    private Map<Instance, Reply> ask(List<DeviceTwin> twins, Map<String, String> options)
            throws IOException, InterruptedException {
        List<Instance> asked = twins.stream()
                .filter(twin -> twin.gateway().online() && isOwn(twin.gateway()))
                .map(twin -> instanceOf(twin.gateway()))
                .distinct()
                .toList();
        if (asked.isEmpty() || asked.size() > MOST_ASKED_INSTANCES || twins.size() > MOST_ASKED_TWINS) {
            return Map.of();
        }
        Map<String, String> arguments = new HashMap<>(options);
        arguments.put("deployment", twins.get(0).deployment());
        if (twins.stream().map(DeviceTwin::device).distinct().count() == 1) {
            arguments.put("node", twins.get(0).device());
        }
        Asking asking = requester.begin(asked, Request.TWINS, arguments);
        try {
            session.await("the gateways", PATIENCE, asking::isOver);
        } finally {
            requester.abandon(asking);
        }
        return asking.replies();
    }

    private static Map<String, String> partsFor(DeviceTwin twin, Map<Instance, Reply> replies) {
        Reply reply = twin.gateway().instance().isEmpty() ? null : replies.get(instanceOf(twin.gateway()));
        return reply == null ? Map.of() : reply.parts();
    }

    private DeviceTwin refreshed(DeviceTwin twin, Map<String, String> parts, @Nullable Intent intent) {
        String json = parts.get("twin " + twin.device());
        return json == null
                ? twin
                : twin(twin.deployment(), twin.gateway(), twin.device(), Telling.read(json), true, intent);
    }

    private DeviceTwin twin(
            String id,
            InstanceStatus gateway,
            String device,
            @Nullable Telling told,
            boolean live,
            @Nullable Intent intent) {
        List<TwinValue> values = intent == null
                ? requireNonNull(told).values()
                : intent.upon(
                        device,
                        new Extent(deployment.id().nameOf(gateway.agent()), gateway.instance()),
                        told,
                        gateway.hasTakenItUp() && !gateway.standing().hasGoneWrong());
        if (told == null) {
            return new DeviceTwin(
                    id,
                    gateway,
                    device,
                    "",
                    Telling.UNKNOWN,
                    null,
                    DeviceTwin.Knowledge.NONE,
                    whyUntold(id, gateway),
                    values);
        }
        // Whether another organisation's is online cannot be told.
        boolean offline = isOwn(gateway) && !gateway.online();
        return new DeviceTwin(
                id,
                gateway,
                device,
                told.id(),
                told.state(),
                told.lastOnline(),
                live
                        ? DeviceTwin.Knowledge.LIVE
                        : offline ? DeviceTwin.Knowledge.LAST_KNOWN : DeviceTwin.Knowledge.REPORTED,
                offline ? "the gateway is offline, so these are the last values known" : told.trouble(),
                values);
    }

    private String whyUntold(String id, InstanceStatus gateway) {
        return !isOwn(gateway) && gateway.standing() == InstanceStatus.Standing.ARRIVED
                ? "readings stay within " + gateway.agent().organisation()
                        + " unless a tutti.policies.Visibility shows the device's twin"
                : "the gateway has told nothing yet; `tutti status " + id + "` says why";
    }

    /** Null for another organisation's deployment, whose gateways alone say what it wants. */
    private @Nullable Intent intent() throws IOException, InterruptedException {
        return deployment instanceof Deployment own ? new Intent(own.knownDetails()) : null;
    }

    private boolean isOwn(InstanceStatus gateway) {
        return gateway.agent().operators().equals(session.self().address());
    }

    private static Instance instanceOf(InstanceStatus gateway) {
        return new Instance(gateway.agent(), gateway.instance());
    }

    static void checkAmong(String id, String device, Collection<String> devices) throws RefusedException {
        if (!devices.contains(device)) {
            throw new RefusedException(
                    devices.isEmpty()
                            ? id + " has no devices, which are nodes of a type derived from tutti.nodes.Device"
                            : id + " has no device '" + device + "'; " + Yaml.choices(device, devices));
        }
    }

    static RefusedException noSuchValue(String device, String name, Collection<String> names) {
        return new RefusedException(
                device + " has no value '" + name + "'" + (names.isEmpty() ? "" : "; " + Yaml.choices(name, names)));
    }

    static RefusedException noSuchInstance(String id, String only, String device) {
        return new RefusedException(
                "no instance '" + only + "' has " + device + "; `tutti twin list " + id + "` lists them");
    }
}
