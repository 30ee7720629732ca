package dev.tutti.client.twin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.client.deployment.Approvable;
import dev.tutti.client.deployment.DeploymentStatus;
import dev.tutti.client.deployment.InstanceStatus;
import dev.tutti.identity.Address;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.Test;

class TwinsTest {
    private long version;
    private int reportsRead;

    @Test
    void devicesAreListedAgainOnlyAfterNews() throws Exception {
        var deployment = (Approvable) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Approvable.class}, (self, method, arguments) -> {
                    if (method.getName().equals("version")) {
                        return version;
                    }
                    reportsRead++;
                    return List.of();
                });
        var twins = new Twins(null, null, deployment);

        twins.reported(status(true));
        twins.reported(status(true));
        assertThat(reportsRead).isOne();

        version++;
        twins.reported(status(true));
        twins.reported(status(false));
        assertThat(reportsRead).isEqualTo(3);
    }

    private static DeploymentStatus status(boolean online) {
        var gateway = new InstanceStatus(
                new Address("a", "org"),
                "1",
                online,
                1,
                InstanceStatus.Standing.ARRIVED,
                List.of(),
                null,
                "",
                List.of());
        return new DeploymentStatus("plant", 1, DeploymentStatus.State.DEPLOYED, List.of(gateway), true);
    }
}
