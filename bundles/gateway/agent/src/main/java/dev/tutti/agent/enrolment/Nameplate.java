package dev.tutti.agent.enrolment;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What a person can know a machine by, before it has a name in the fleet. What cannot be found out is left out. */
final class Nameplate {
    private static final int MOST_ADDRESSES = 4;

    private Nameplate() {}

    static Map<String, String> read() {
        Map<String, String> facts = new TreeMap<>(Map.of(
                "hostname",
                textOf("/proc/sys/kernel/hostname"),
                "machine-id",
                textOf("/etc/machine-id"),
                "mac",
                hardwareAddresses()));
        facts.values().removeIf(String::isEmpty);
        return facts;
    }

    private static String textOf(String file) {
        try {
            return Files.readString(Path.of(file)).strip();
        } catch (IOException none) {
            return "";
        }
    }

    private static String hardwareAddresses() {
        Set<String> addresses = new LinkedHashSet<>();
        try {
            for (NetworkInterface each : NetworkInterface.networkInterfaces()
                    .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                    .toList()) {
                byte[] address = each.getHardwareAddress();
                if (address != null) {
                    addresses.add(HexFormat.ofDelimiter(":").formatHex(address));
                }
            }
        } catch (SocketException noNetworkYet) {
            // The fingerprint is enough.
        }
        return addresses.stream().limit(MOST_ADDRESSES).collect(joining(","));
    }
}
