package dev.tutti.client.twin;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.RefusedException;
import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.Deployment;
import dev.tutti.client.deployment.Details;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.client.deployment.Proposal;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Instance;
import dev.tutti.planner.unit.AgentPattern;
import dev.tutti.tosca.model.InvalidModelException;
import dev.tutti.tosca.model.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sets and clears overrides of one device, each time in a revision of the model that is deployed. */
public final class Overrider {
    private final Session session;
    private final Deployment deployment;
    private final String device;
    private final Map<String, DeviceValue> values;
    private final Extent extent;
    private final List<InstanceStatus> holders;
    private final List<InstanceStatus> concerned;

    /** {@code only} names an agent or an instance, as typed; null stands for all. */
    public Overrider(Session session, Deployment deployment, String device, @Nullable String only)
            throws IOException, InterruptedException {
        this.session = session;
        this.deployment = deployment;
        this.device = device;
        session.sync();
        Details details = deployment.knownDetails();
        Map<String, Map<String, DeviceValue>> devices = details.devices().among(details.ledger());
        Twins.checkAmong(deployment.id().id(), device, devices.keySet());
        values = requireNonNull(devices.get(device));
        holders = deployment.status(Audience.USUAL).instances().stream()
                .filter(each -> each.holds(device))
                .toList();
        concerned = holders.stream()
                .filter(each -> new Audience(only, false).includes(each.agent(), each.instance()))
                .toList();
        extent = only == null ? Extent.ALL : extentOf(only, details);
    }

    private Extent extentOf(String only, Details details) throws RefusedException {
        if (concerned.isEmpty()) {
            // An override outlasts the gateway that it was set for.
            return details.devices().overrides().all().stream()
                    .filter(each -> each.device().equals(device)
                            && each.extent().toString().equals(only))
                    .map(Overriding::extent)
                    .findFirst()
                    .orElseThrow(() -> Twins.noSuchInstance(deployment.id().id(), only, device));
        }
        InstanceStatus first = concerned.get(0);
        if (List.of(first.agent().name(), first.agent().toString()).contains(only)) {
            return AgentPattern.is(
                            requireNonNull(details.ledger().nodes().get(device)).agent())
                    ? new Extent(deployment.id().nameOf(first.agent()), "")
                    : Extent.ALL;
        } else if (concerned.size() > 1) {
            throw new RefusedException(
                    "several agents have an instance " + only + "; name one in full, such as " + first.name());
        }
        return Extent.of(deployment.id(), new Instance(first.agent(), first.instance()));
    }

    /** Whom to wait for, as {@link Audience} takes it. Null if the device is on several agents. */
    public @Nullable String audience() {
        List<String> agents = concerned.stream()
                .map(each -> each.agent().toString())
                .distinct()
                .toList();
        return extent.isOneInstance() && !concerned.isEmpty()
                ? concerned.get(0).name()
                : agents.size() == 1 ? agents.get(0) : null;
    }

    /** Whether waiting can be of use. Another organisation's instance counts as offline until it has answered. */
    public boolean isWithinReach() {
        return concerned.stream()
                .anyMatch(each -> each.online()
                        || !each.agent().operators().equals(session.self().address()));
    }

    /** A sentence for each value of which some instances keep an override of their own. */
    public List<String> exceptionsIn(Proposal proposal, List<String> names) {
        Map<String, List<Overriding>> narrower = proposal.details().devices().overrides().all().stream()
                .filter(each -> each.device().equals(device) && names.contains(each.name()))
                .filter(each -> extent.includes(each.extent()) && !extent.equals(each.extent()))
                .collect(Collectors.groupingBy(Overriding::name, TreeMap::new, Collectors.toList()));
        return narrower.values().stream()
                .map(its -> its.get(0)
                        + (its.size() > 1 ? " and " + (its.size() - 1) + " more like it still hold" : " still holds")
                        + "; `tutti twin clear` with --instance takes one away")
                .toList();
    }

    /** Nothing, unless instances have gone back from the newest model, which a revision of overrides brings too. */
    public String retriesIn(Proposal proposal) {
        List<InstanceStatus> back =
                holders.stream().filter(each -> each.setback() != null).toList();
        return back.isEmpty() || !proposal.isNew()
                ? ""
                : "%s%s had gone back after a failed update, which this revision tries again; `tutti rollback %s` ends that"
                        .formatted(
                                back.get(0).name(),
                                back.size() > 1 ? " and " + (back.size() - 1) + " more" : "",
                                deployment.id().id());
    }

    /** Whether the newest revision has the same overrides of these values, or of all, as a proposal. */
    public boolean stands(Proposal proposal, List<String> names) throws IOException, InterruptedException {
        Predicate<Overriding> its = named(names).and(each -> each.extent().equals(extent));
        Devices newest = deployment.knownDetails().devices();
        return !newest.models().isEmpty()
                && newest.overrides()
                        .only(its)
                        .equals(proposal.details().devices().overrides().only(its));
    }

    private Predicate<Overriding> named(List<String> names) {
        return each -> each.device().equals(device) && (names.isEmpty() || names.contains(each.name()));
    }

    /** The instances that have the device, as they stood before. */
    public List<InstanceStatus> concerned() {
        return concerned;
    }

    /** The values are as typed. */
    public Proposal set(Map<String, String> typed) throws IOException, InterruptedException, InvalidModelException {
        if (concerned.isEmpty() && !extent.equals(Extent.ALL)) {
            throw Twins.noSuchInstance(deployment.id().id(), extent.toString(), device);
        }
        List<Overriding> given = new ArrayList<>();
        for (Map.Entry<String, String> each : typed.entrySet()) {
            DeviceValue declared = writable(each.getKey());
            Value value = declared.read(each.getValue());
            Optional<String> objection = declared.objectionTo(value);
            if (objection.isPresent()) {
                throw new RefusedException(declared.name() + " of " + device + " " + objection.get());
            }
            given.add(new Overriding(
                    device,
                    declared.name(),
                    extent,
                    value.json(),
                    session.self().toString(),
                    session.line().date().getEpochSecond()));
        }
        checkReachable();
        return deployment.override(standing -> standing.with(given), extent.isOneInstance());
    }

    /** With no names, those of all its values. It takes in the overrides of narrower extents. */
    public Proposal clear(List<String> names) throws IOException, InterruptedException, InvalidModelException {
        for (String name : names) {
            writable(name);
        }
        Predicate<Overriding> named = named(names);
        return deployment.override(
                standing -> {
                    Overrides rest = standing.only(each -> !named.test(each) || !extent.includes(each.extent()));
                    Optional<Overriding> wider = rest.all().stream()
                            .filter(each -> named.test(each) && each.extent().includes(extent))
                            .findFirst();
                    if (rest.equals(standing) && wider.isPresent()) {
                        throw new RefusedException(extent + " has no override of its own, and goes by " + wider.get()
                                + "; clear that, or set another value for this one");
                    }
                    return rest;
                },
                extent.isOneInstance());
    }

    private DeviceValue writable(String name) throws RefusedException {
        DeviceValue value = values.get(name);
        if (value == null) {
            throw Twins.noSuchValue(device, name, values.keySet());
        } else if (!value.isWritable()) {
            throw new RefusedException(
                    name + " of " + device + " is read-only: the device reports it, and nobody can set it");
        }
        return value;
    }

    /** An override comes with the newest model, so an instance that cannot run that would leave it behind as well. */
    private void checkReachable() throws RefusedException {
        if (!concerned.isEmpty() && concerned.stream().allMatch(each -> each.setback() != null)) {
            throw new RefusedException(
                    "%s has gone back to an earlier revision, and an override would only try the failed one again; first run `tutti rollback %s`, or deploy a model that works"
                            .formatted(concerned.get(0).name(), deployment.id().id()));
        }
    }
}
