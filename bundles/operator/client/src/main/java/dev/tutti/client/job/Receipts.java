package dev.tutti.client.job;

import dev.tutti.protocol.document.JobOrder;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The jobs that have been submitted from this machine, so that it can tell when the broker has lost one. */
public record Receipts(Path folder) {
    /** {@code put} are the absolute paths of its files, which may be too large to keep a copy of. */
    public record Receipt(JobOrder order, List<String> put) {}

    void keep(Receipt receipt) throws IOException {
        Files.createDirectories(folder);
        Disk.REAL.replace(fileOf(receipt.order().id()), Json.write(receipt));
    }

    void drop(JobOrder order) throws IOException {
        Disk.REAL.delete(fileOf(order.id()));
    }

    List<Receipt> all(long now) throws IOException {
        List<Receipt> all = new ArrayList<>();
        for (Path file : Disk.list(folder)) {
            Receipt receipt = file.toString().endsWith(".json") ? current(file, now) : null;
            if (receipt != null) {
                all.add(receipt);
            }
        }
        return all;
    }

    @Nullable
    Receipt of(String id, long now) throws IOException {
        return current(fileOf(id), now);
    }

    /** Drops one whose job the broker would have had swept away by this date. */
    private @Nullable Receipt current(Path file, long now) throws IOException {
        Receipt receipt = read(file);
        if (receipt != null && now > receipt.order().over() + JobOrder.KEPT_FOR.toMillis()) {
            drop(receipt.order());
            return null;
        }
        return receipt;
    }

    private static @Nullable Receipt read(Path file) {
        try {
            return Json.read(Receipt.class, file);
        } catch (IOException droppedMeanwhileOrDamaged) {
            return null;
        }
    }

    private Path fileOf(String id) {
        return folder.resolve(id + ".json");
    }
}
