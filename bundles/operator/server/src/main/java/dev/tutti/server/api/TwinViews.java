package dev.tutti.server.api;

import dev.tutti.client.deployment.Audience;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.summary.Shapes;
import dev.tutti.client.twin.DeviceTwin;
import dev.tutti.client.twin.TwinValue;
import dev.tutti.client.twin.Twins;
import dev.tutti.server.live.Lookout;
import dev.tutti.server.live.Picture;
import dev.tutti.server.web.Refusal;
import dev.tutti.server.web.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Devices: all that gateways have reported, a page at a time; and one as it is now, with its recent values. */
record TwinViews(Lookout lookout) {
    /** Those that a reader may want to see first. */
    private enum Concern {
        DIFFERS(twin -> twin.values().stream().anyMatch(value -> value.differs() || value.pending())),
        OVERRIDDEN(twin -> twin.values().stream().map(TwinValue::wantedBy).anyMatch(TwinValue.OVERRIDE::equals)),
        TROUBLED(twin ->
                !twin.note().isEmpty() || List.of("offline", "unhealthy").contains(twin.state()));

        @SuppressWarnings("ImmutableEnumChecker") // The tests hold nothing.
        private final Predicate<DeviceTwin> test;

        Concern(Predicate<DeviceTwin> test) {
            this.test = test;
        }

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    Object page(Picture picture, Request request) throws IOException, InterruptedException {
        Predicate<DeviceTwin> inState = inState(request.query("state"));
        List<String> words = Instances.wordsIn(request.query("q").strip());
        List<DeviceTwin> found = reported(picture, request.query("deployment")).stream()
                .filter(twin -> words.stream().allMatch(textOf(twin)::contains))
                .toList();
        List<DeviceTwin> shown = found.stream().filter(inState).toList();
        Map<String, @Nullable Object> page = Shapes.object("total", shown.size(), "all", found.size());
        Stream.of(Concern.values())
                .forEach(each ->
                        page.put(each.word(), found.stream().filter(each.test).count()));
        page.put(
                "twins", Instances.pageOf(shown, request).map(DeviceTwin::shape).toList());
        return page;
    }

    Object closeUp(Picture picture, Request request) throws IOException, InterruptedException {
        DeploymentStatus status = Views.statusIn(picture, request);
        String device = request.part("device");
        var audience = new Audience(Shapes.orNull(request.query("instance")), false);
        Twins.CloseUp closeUp = lookout.ask(shift -> {
            Twins twins = shift.twinsOf(status.id());
            return twins.closeUp(twins.reported(status).stream()
                    .filter(twin -> twin.device().equals(device)
                            && audience.includes(
                                    twin.gateway().agent(), twin.gateway().instance()))
                    .min(Comparator.comparing(twin -> !twin.gateway().online()))
                    .orElseThrow(() -> new Refusal(404, status.id() + " has no device '" + device + "' there")));
        });
        Map<String, @Nullable Object> shape = closeUp.twin().shape();
        shape.put("recent", closeUp.recent());
        return shape;
    }

    private List<DeviceTwin> reported(Picture picture, String only) throws IOException, InterruptedException {
        if (!only.isEmpty() && !picture.deployments().containsKey(only)) {
            throw new Refusal(404, "there is no deployment '" + only + "'");
        }
        return lookout.ask(shift -> {
            List<DeviceTwin> all = new ArrayList<>();
            for (Map.Entry<String, DeploymentStatus> each :
                    picture.deployments().entrySet()) {
                if (only.isEmpty() || only.equals(each.getKey())) {
                    all.addAll(shift.twinsOf(each.getKey()).reported(each.getValue()));
                }
            }
            return all;
        });
    }

    private static Predicate<DeviceTwin> inState(String state) throws Refusal {
        return state.isEmpty()
                ? any -> true
                : Stream.of(Concern.values())
                        .filter(each -> each.word().equals(state))
                        .findFirst()
                        .orElseThrow(() -> new Refusal(400, "state must be differs, overridden or troubled"))
                        .test;
    }

    private static String textOf(DeviceTwin twin) {
        return String.join(
                        " ",
                        twin.deployment(),
                        twin.device(),
                        twin.id(),
                        twin.gateway().name(),
                        twin.state())
                .toLowerCase(Locale.ROOT);
    }
}
