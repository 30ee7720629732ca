package dev.tutti.agent;

import dev.tutti.api.operation.Executor;
import dev.tutti.api.operation.OperationContext;
import dev.tutti.api.operation.Reach;
import dev.tutti.planner.TuttiTypes;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the gateway's IPv4 address on its default route, or else on another interface. It sends nothing. */
final class AddressExecutor implements Executor {
    @Override
    public Set<String> artifactTypes() {
        return Set.of(TuttiTypes.ADDRESS);
    }

    @Override
    public Reach reach() {
        return Reach.USER;
    }

    @Override
    public Map<String, String> execute(OperationContext operation) throws IOException {
        // The kernel lists the preferred route first.
        List<String> routes = Files.readAllLines(Path.of("/proc/net/route")).stream()
                .map(line -> line.split("\t", 3))
                .filter(fields -> fields.length == 3 && fields[1].equals("00000000"))
                .map(fields -> fields[0])
                .toList();
        InetAddress address = NetworkInterface.networkInterfaces()
                .sorted(Comparator.comparing((NetworkInterface each) ->
                                routes.contains(each.getName()) ? routes.indexOf(each.getName()) : routes.size())
                        .thenComparing(NetworkInterface::getIndex))
                .flatMap(NetworkInterface::inetAddresses)
                .filter(each -> each instanceof Inet4Address && !each.isLoopbackAddress())
                .findFirst()
                .orElse(InetAddress.getLoopbackAddress());
        // After a reboot this may run before the network is up, and the last address is then the best guess.
        Path known = operation.stateFolder().resolve("has-address");
        if (address.isLoopbackAddress() && Files.exists(known)) {
            return Map.of();
        }
        Files.writeString(known, "");
        return Map.of("address", address.getHostAddress());
    }
}
