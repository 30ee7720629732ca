package dev.tutti.launcher.host;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The bundles that an agent runs beside those of its runtime, or in their place. The oldest claim is first. */
public record Selection(List<Claim> claims) {
    public static final Selection NONE = new Selection(List.of());

    public Selection with(Claim claim) {
        return claims.contains(claim)
                ? this
                : new Selection(Stream.concat(without(claim.owner()).claims.stream(), Stream.of(claim))
                        .toList());
    }

    public Selection without(String owner) {
        return new Selection(
                claims.stream().filter(claim -> !claim.owner().equals(owner)).toList());
    }

    /** For each bundle the claim that counts: the highest version, and of equal ones the latest. */
    public Map<String, Claim> winners() {
        Map<String, Claim> winners = new LinkedHashMap<>();
        for (Claim claim : claims) {
            winners.merge(
                    claim.name(),
                    claim,
                    (older, newer) -> older.version().compareTo(newer.version()) > 0 ? older : newer);
        }
        return winners;
    }
}
