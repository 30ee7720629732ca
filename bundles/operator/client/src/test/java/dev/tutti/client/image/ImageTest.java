package dev.tutti.client.image;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.tutti.client.RefusedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The runtime here is a few small files, and the programs of the root are ELF headers alone. */
class ImageTest {
    private static final Map<String, byte[]> SEEDS = Map.of("bootstrap.json", "key".getBytes(UTF_8));
    private static final String TOOLS = """
            PATH=$PATH:/usr/sbin:/sbin
            elf() { printf "\\\\177ELF%014d\\\\$2\\\\0" 0 >"$1"; chmod +x "$1"; }
            pack() { tar -czf runtime.tar.gz tutti-agent; }
            ext4() { mke2fs -q -t ext4 -d root -E offset="$2" "$1" "$3"; }
            listing() { find "$@" -printf '%p %y %m %l\\n' | sort; find "$@" -type f | sort | xargs -r cat; }
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void makeRuntimeAndRoot() throws IOException, InterruptedException {
        sh("""
                mkdir -p tutti-agent/bin tutti-agent/systemd tutti-agent/jre/bin root/usr/bin root/usr/lib root/etc outside
                echo first >tutti-agent/bin/tutti-agent; chmod 4777 tutti-agent/bin/tutti-agent
                echo unit >tutti-agent/systemd/tutti-agent.service
                elf tutti-agent/jre/bin/java 267; printf '\\0libz.so.1\\0' >tutti-agent/jre/libzip.so; pack
                cd root; ln -s usr/bin bin; ln -s usr/lib lib; elf usr/bin/dash 267; ln -s dash usr/bin/sh
                (cd usr/bin; touch readlink; for name in mv rm setsid sleep sort tr; do ln readlink $name; done)
                touch usr/lib/ld-linux-aarch64.so.1 usr/lib/libz.so.1
                """);
    }

    @Test
    void linksAreFollowedAsTheGatewayWouldAndNeverOutOfTheRoot() throws IOException, InterruptedException {
        sh("""
                echo kept >outside/file; mkdir root/var root/etc/tutti
                ln -s "$PWD/outside" root/opt; ln -s ../../outside root/var/lib; ln -s ../../outside root/etc/systemd
                ln -s "$PWD/outside/file" root/etc/tutti/bootstrap.json; ln outside/file root/usr/bin/tutti-agent
                """);
        String outside = sh("listing outside");

        apply("root", null);

        assertThat(sh("listing outside")).isEqualTo(outside);
        assertThat(sh("cat root$PWD/outside/tutti/bin/tutti-agent root/outside/system/*.service root/etc/tutti/*"))
                .isEqualTo("first\nunit\nkey");
        assertThat(sh("stat -c %a root$PWD/outside/tutti/bin/tutti-agent root/outside/tutti root/etc/tutti/*"))
                .isEqualTo("755\n700\n600\n");
    }

    @Test
    void aRootInWhichTheAgentCouldNotRunIsRefusedWithTheMend() throws IOException, InterruptedException {
        sh("cp -a root sound");
        Map<String, String> faults = Map.of(
                "elf usr/bin/dash 076",
                "is for amd64: --runtime tutti-agent-VERSION-amd64.tar.gz",
                "rm usr/bin/sh",
                "has no /bin/sh",
                "rm usr/lib/* usr/bin/mv usr/bin/setsid usr/bin/sleep usr/bin/sort",
                "add glibc (/lib/ld-linux-aarch64.so.1), libz.so.1, mv, setsid, sleep, sort",
                "mkdir usr/lib/systemd; touch usr/lib/systemd/systemd",
                "add systemd-notify",
                "mkdir -p var/lib/tutti; touch var/lib/tutti/credentials.json",
                "has been enrolled",
                "mkdir -p var/lib/tutti/state; touch var/lib/tutti/state/applicant.json",
                "has applied",
                "mkdir -p opt/tutti/other",
                "holds files that are not Tutti's",
                "touch opt",
                "is not a folder",
                "ln -s opt opt",
                "go round in a circle",
                "ln -s /usr/bin/tutti-agent etc/tutti",
                "leads into /usr/bin/tutti-agent");
        for (Map.Entry<String, String> fault : faults.entrySet()) {
            String before = sh("rm -r root; cp -a sound root; cd root; " + fault.getKey() + "; listing .");
            assertRefused("root", fault.getValue());
            assertThat(sh("cd root; listing .")).isEqualTo(before);
        }
        sh("rm -r root tutti-agent/jre; mv sound root; pack");
        assertRefused("root", "has no Java, and neither has this runtime: --runtime tutti-agent-VERSION-arm64.tar.gz");
    }

    @Test
    void aRootWithTooOldALibraryOrJavaIsRefused() throws IOException, InterruptedException {
        sh("""
                printf '\\0GLIBC_2.9\\0GLIBC_2.34\\0' >>tutti-agent/jre/bin/java
                printf '\\0libstdc++.so.6\\0GLIBCXX_3.4.30\\0' >tutti-agent/jre/libjvm.so; pack
                cd root/usr/lib; ln -s libc-2.31.so libc.so.6
                printf '\\0GLIBC_2.4\\0GLIBC_2.31\\0' >libc-2.31.so; printf '\\0GLIBCXX_3.4.28\\0' >libstdc++.so.6
                cd ../../..; ext4 old.img 0 8M
                """);
        assertRefused("root", "needs GLIBC_2.34, and the libc.so.6 of");
        assertRefused("old.img", "goes up to GLIBC_2.31");
        sh("printf '\\0GLIBC_2.36\\0' >>root/usr/lib/libc.so.6");
        assertRefused("root", "needs GLIBCXX_3.4.30");
        sh("printf '\\0GLIBCXX_3.4.30\\0' >>root/usr/lib/libstdc++.so.6");
        apply("root", null);

        sh("""
                rm -r tutti-agent/jre; pack; mkdir -p root/jdk/bin root/jdk/jre/bin; touch root/jdk/bin/java root/jdk/jre/bin/java
                ln -s /jdk/jre/bin/java root/usr/bin; echo 'JAVA_VERSION="1.8.0_402"' >root/jdk/release
                """);
        assertRefused("root", "has Java 8, and the agent needs 17");
        sh("ln -sf /jdk/bin/java root/usr/bin; echo 'JAVA_VERSION=\"11.0.22\"' >root/jdk/release");
        assertRefused("root", "has Java 11");
        sh("echo 'JAVA_VERSION=\"17\"' >root/jdk/release");
        apply("root", null);
    }

    @Test
    void aDiskImageWithAnAgentsFolderOnAnotherPartitionIsRefused() throws IOException, InterruptedException {
        sh("""
                truncate -s 12M card.img; printf ',6M\\n,4M' | sfdisk -q card.img; ext4 card.img 1048576 6M
                mkdir state; touch state/credentials.json; cp card.img other.img
                mke2fs -q -t ext4 -d state -E offset=7340032 other.img 4M; touch state/fleet.json
                mke2fs -q -t ext4 -d state -E offset=7340032 card.img 4M
                """);

        assertRefused("card.img", "partition 2 of " + folder.resolve("card.img") + " has been enrolled");
        apply("other.img", null);
    }

    @Test
    void aFileThatIsNoPackageOfTheAgentIsRefused() throws IOException, InterruptedException {
        sh("cp runtime.tar.gz sound");
        Map<String, String> faults = Map.of(
                "head -c -6 sound >runtime.tar.gz", "is damaged",
                "echo text >runtime.tar.gz", "is no tar.gz",
                "seq 1000 | gzip >runtime.tar.gz", "is damaged",
                "tar -czf runtime.tar.gz tutti-agent/jre", "has no tutti-agent/bin/tutti-agent",
                "tar -czPf runtime.tar.gz tutti-agent tutti-agent/../../${PWD##*/}/sound", "outside its root",
                "cp sound 'tutti-agent/a b'; pack; rm 'tutti-agent/a b'", "unfit name a b",
                "tar -czf runtime.tar.gz tutti-agent root", "no plain file");
        for (Map.Entry<String, String> fault : faults.entrySet()) {
            sh(fault.getKey());
            assertRefused("root", fault.getValue());
        }
    }

    @Test
    void aFolderIsPutBackIfTheLastChangeFails() throws IOException, InterruptedException {
        String before = sh("listing root");
        Map<String, Item> items = new LinkedHashMap<>();
        items.put("/usr/lib", new Item.Folder(Item.OPEN));
        items.put("/made/link", new Item.Link("anywhere"));
        items.put("/etc/" + "long".repeat(100), new Item.Link("anywhere"));
        var changes = new Root.Changes(new TreeMap<>(Map.of("/made", Item.OPEN)), items);

        assertThatIOException().isThrownBy(() -> new FolderRoot(folder.resolve("root")).apply(changes));

        assertThat(sh("listing root")).isEqualTo(before);
    }

    @Test
    void aDiskImageOrAnOverlayGivesTheSameFilesAsAFolder() throws IOException, InterruptedException {
        sh("""
                mkdir root/var; ln -s "/a data partition/$(seq -s - 30)" root/var/lib
                truncate -s 12M mbr.img gpt.img logical.img
                printf ',1M,c\\n,,83' | sfdisk -q mbr.img; ext4 mbr.img 2097152 8M
                printf 'label: gpt\\n,1M,U\\n,9M,L' | sfdisk -q gpt.img; ext4 gpt.img 2097152 8M
                printf ',1M,c\\n,,5\\n,1M,83\\n,,83' | sfdisk -q logical.img; ext4 logical.img 5242880 6M
                ext4 bare.img 0 8M; mv bare.img 'bare? "one".img'; cp -a root unpacked
                """);
        Map<String, Integer> offsets =
                Map.of("mbr.img", 2 << 20, "gpt.img", 2 << 20, "logical.img", 5 << 20, "bare? \"one\".img", 0);
        sh("echo old >tutti-agent/gone; pack");
        apply("mbr.img", null);
        apply("root", null);
        sh("rm tutti-agent/gone; echo second >tutti-agent/bin/tutti-agent; pack");
        apply("root", null);
        String expected = sh("cd root; listing etc opt usr");
        assertThat(expected).contains("second").doesNotContain("gone", ".tutti");

        for (Map.Entry<String, Integer> image : offsets.entrySet()) {
            apply(image.getKey(), null);
            sh("rm -rf out; mkdir out; cp '%s' copy; debugfs -R 'rdump / out' copy?offset=%d"
                    .formatted(image.getKey(), image.getValue()));
            assertThat(sh("cd out; listing etc opt usr")).isEqualTo(expected);
            assertThat(sh("stat -c %a out/a*/1-*/tutti")).isEqualTo("700\n");
        }

        try (Image overlay = Image.overlay(folder.resolve("overlay.tar.gz"), runtime())) {
            overlay.write(SEEDS);
        }
        assertThat(sh("cd unpacked; rm var/lib; tar -xzf ../overlay.tar.gz; listing etc opt usr"))
                .isEqualTo(expected);
        assertThat(sh("stat -c %a overlay.tar.gz mbr.img")).isEqualTo("600\n600\n");
    }

    @Test
    void aDiskImageThatCannotTakeTheAgentStaysAsItWas() throws IOException, InterruptedException {
        sh("""
                truncate -s 12M two.img; printf ',4M\\n,4M' | sfdisk -q two.img
                ext4 two.img 1048576 4M; ext4 two.img 5242880 4M
                head -c 7M two.img >short.img; gzip -k two.img; ext4 small.img 0 1M
                ext4 mounted.img 0 8M; debugfs -w -R 'feature needs_recovery' mounted.img
                ext4 damaged.img 0 8M; debugfs -w -R 'sif /usr/bin/dash links_count 7' damaged.img
                mke2fs -q -t ext4 -d root -N 24 inodes.img 8M
                """);
        String before = sh("cksum *.img*; ls -A");
        assertRefused("two.img", "choose --partition 1 or --partition 2");
        assertRefused("short.img", "is cut short");
        assertRefused("two.img.gz", "If it is compressed, unpack it first");
        assertRefused("small.img", "has room for 0 MiB; make it larger");
        assertRefused("mounted.img", "was not unmounted");
        assertRefused("damaged.img", "is as it was, since e2fsck finds faults");
        assertRefused("inodes.img", "Could not allocate inode");
        assertThat(sh("cksum *.img*; ls -A")).isEqualTo(before);

        String first = sh("head -c 5M two.img | cksum");
        apply("two.img", 2);
        assertThat(sh("head -c 5M two.img | cksum")).isEqualTo(first);
        assertThat(sh("debugfs -R 'cat /etc/tutti/bootstrap.json' two.img?offset=5242880"))
                .endsWith("key");
    }

    private void assertRefused(String root, String reason) {
        assertThatIOException()
                .isThrownBy(() -> apply(root, null))
                .isInstanceOf(RefusedException.class)
                .withMessageContaining(reason);
    }

    private void apply(String root, Integer partition) throws IOException {
        try (Image image = Image.open(folder.resolve(root), partition, runtime())) {
            image.write(SEEDS);
        }
    }

    private AgentRuntime runtime() throws IOException {
        return AgentRuntime.packaged(folder.resolve("runtime.tar.gz"));
    }

    private String sh(String script) throws IOException, InterruptedException {
        Process shell = new ProcessBuilder("sh", "-ec", "umask 022\n" + TOOLS + script)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
        assertThat(shell.waitFor()).as(output).isZero();
        return output;
    }
}
