package dev.tutti.client.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.identity.Address;
import dev.tutti.planner.bid.Needs;
import dev.tutti.planner.bid.Resources;
import dev.tutti.planner.bid.Showing;
import dev.tutti.planner.bid.Showing.Part;
import dev.tutti.planner.bid.Tender;
import dev.tutti.storage.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class TestimonyTest {
    private static Testimony.Witness online(String name, Part part) {
        var showing = new Showing("web", "birth", 1, part, null, Resources.NONE, null);
        return new Testimony.Witness(name, true, 1, true, true, List.of(new String(Json.write(showing), UTF_8)));
    }

    private static boolean isSettled(Testimony.Witness... witnesses) {
        var tender = new Tender("edge", "web", 1, List.of(), Needs.NONE);
        return Testimony.of(new Address("edge", "org"), true, List.of(tender), List.of(witnesses))
                .get(0)
                .isSettled();
    }

    @Test
    void aFullPlacementIsSettledThoughTheReportOfItsOfflineCoordinatorIsLost() {
        var away = new Testimony.Witness("3", false, 0, false, false, List.of());

        assertThat(isSettled(online("1", Part.HOLDS), online("2", Part.SPARE), away))
                .isTrue();
        assertThat(isSettled(online("1", Part.HOLDS), online("2", Part.BIDS), away))
                .isFalse();
        assertThat(isSettled(online("1", Part.HOLDS), online("2", Part.HOLDS), away))
                .isFalse();
        assertThat(isSettled(online("1", Part.HOLDS), online("2", Part.SPARE))).isFalse();
    }
}
