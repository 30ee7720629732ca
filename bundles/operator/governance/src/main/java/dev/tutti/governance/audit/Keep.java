package dev.tutti.governance.audit;

import dev.tutti.protocol.Signed;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** All the segments that this machine has read, a file each. None is ever replaced, so both sides of a fork stay. */
final class Keep {
    /** Another organisation decides how much it sends. */
    private static final long MOST_BYTES_FROM_ANOTHER = 1L << 30;

    private static final int BLOCK = 4096;
    private static final Pattern SEGMENT = Pattern.compile("\\d+-[0-9a-f]{16}\\.json");

    private final Path folder;
    private final Notary notary;
    private final Map<String, Long> used = new HashMap<>();

    Keep(Path folder, Notary notary) {
        this.folder = folder;
        this.notary = notary;
    }

    /** Returns false if there is no more room for the writer's organisation. */
    boolean add(Signed signed, Proof proof) throws IOException {
        String name = proof.segment().number() + "-" + proof.digest().substring(0, 16) + ".json";
        Path file = folder.resolve(proof.chain().key()).resolve(name);
        if (Files.exists(file)) {
            return true;
        }
        byte[] json = Json.write(signed);
        if (!takeRoom(proof.chain().organisation(), json.length + BLOCK)) {
            return false;
        }
        // The server and a command may both be at it.
        Path draft = file.resolveSibling(UUID.randomUUID() + ".new");
        try {
            Disk.REAL.write(draft, json);
            Disk.REAL.publish(draft, file);
        } finally {
            Files.deleteIfExists(draft);
        }
        return true;
    }

    private boolean takeRoom(String organisation, long bytes) throws IOException {
        if (organisation.equals(notary.organisation())) {
            return true;
        }
        if (!used.containsKey(organisation)) {
            for (Chain chain : chains()) {
                for (Path file : chain.organisation().equals(organisation) ? filesOf(chain) : List.<Path>of()) {
                    used.merge(organisation, Files.size(file) + BLOCK, Long::sum);
                }
            }
        }
        return used.merge(organisation, bytes, Long::sum) <= MOST_BYTES_FROM_ANOTHER;
    }

    Set<Chain> chains() throws IOException {
        Set<Chain> chains = new HashSet<>();
        for (Path each : Disk.list(folder)) {
            try {
                chains.add(Chain.ofKey(String.valueOf(each.getFileName())));
            } catch (IllegalArgumentException stray) {
                // A file manager's, say.
            }
        }
        return chains;
    }

    List<Evidence.Piece> piecesOf(Chain chain) throws IOException {
        List<Evidence.Piece> pieces = new ArrayList<>();
        for (Path file : filesOf(chain)) {
            pieces.add(Evidence.Piece.of(file.toString(), Files.readAllBytes(file)));
        }
        return pieces;
    }

    private List<Path> filesOf(Chain chain) throws IOException {
        return Disk.list(folder.resolve(chain.key())).stream()
                .filter(file ->
                        SEGMENT.matcher(String.valueOf(file.getFileName())).matches())
                .sorted(Comparator.comparingInt(file -> file.toString().length()))
                .toList();
    }
}
