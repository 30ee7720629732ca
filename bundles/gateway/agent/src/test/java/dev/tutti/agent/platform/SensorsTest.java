package dev.tutti.agent.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SensorsTest {
    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text);
    }

    private void link(String from, String to) throws IOException {
        Files.createDirectories(root.resolve(from).getParent());
        Files.createSymbolicLink(root.resolve(from), root.resolve(to));
    }

    @Test
    void disksAreFoundBelowPartitionsAndEncryptionAndAContainersLimitCounts() throws IOException {
        write("sys/devices/mmcblk0/device/type", "SD");
        write("sys/devices/mmcblk0/size", "2097152");
        write("sys/devices/mmcblk0/mmcblk0p2/partition", "2");
        link("sys/dev/block/179:2", "sys/devices/mmcblk0/mmcblk0p2");
        write("sys/devices/sda/device/type", "0");
        write("sys/devices/sda/queue/rotational", "1");
        link("sys/devices/dm-0/slaves/sda", "sys/devices/sda");
        link("sys/dev/block/254:0", "sys/devices/dm-0");
        write("sys/devices/nvme0n1/device/model", "");
        link("sys/class/block/nvme0n1", "sys/devices/nvme0n1");
        write("proc/self/mountinfo", """
                1 0 179:2 / / rw shared:1 - ext4 /dev/root rw
                2 1 254:0 / %s rw - ext4 /dev/mapper/data rw
                3 1 0:40 / /fast rw - btrfs /dev/nvme0n1 rw
                4 1 0:41 / /far rw - nfs files.example.org:/far rw
                """.formatted(root.toRealPath()));
        write("proc/meminfo", "MemTotal:  4194304 kB\nMemAvailable: 2097152 kB");
        write("sys/fs/cgroup/memory.max", Long.toString(512 << 20));
        write("sys/fs/cgroup/memory.current", Long.toString(300 << 20));
        write("sys/fs/cgroup/memory.stat", "anon 1\ninactive_file " + (100 << 20));

        assertThat(new Sensors(root, root).get())
                .containsAllEntriesOf(Map.of(
                        "disk.kind",
                        "hdd",
                        "disk.mmcblk0.kind",
                        "sd",
                        "disk.mmcblk0.size",
                        "1024",
                        "disk.nvme0n1.kind",
                        "ssd",
                        "memory.total",
                        "512",
                        "memory.free",
                        "312"))
                .doesNotContainKeys("load", "os.id");
    }

    @Test
    void aPluginThatIsLeftOutIsUnreadAndOneThatWasRemovedIsNot() {
        Facts facts = Facts.none();
        facts.supply(Map.of("left-out.camera", "it does not start"));
        assertThat(facts.isUnread("plugin.camera")).isTrue();
        assertThat(facts.isUnread("plugin.printer")).isFalse();
    }

    @Test
    void aLabelCannotPoseAsAFactNotEvenOneThatIsNotMeasuredHere() {
        var facts =
                new Facts(Map.of("arch", "arm64", "disk.kind", "ssd", "site", "berlin"), () -> Map.of("arch", "amd64"));
        assertThat(facts.now()).isEqualTo(Map.of("arch", "amd64", "site", "berlin"));
    }
}
