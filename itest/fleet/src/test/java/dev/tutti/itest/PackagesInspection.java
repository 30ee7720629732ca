package dev.tutti.itest;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

/** What {@code runtime-assembly/package} makes. It downloads Debian's JDKs, and clones the last commit. */
class PackagesInspection {
    private Bench bench;

    /** Under qemu-user, a 32-bit Java cannot list a folder of ext4. */
    static final class InMemory implements TempDirFactory {
        @Override
        public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context) throws IOException {
            return Files.createTempDirectory(Path.of("/dev/shm"), "tutti");
        }
    }

    @BeforeEach
    void makeBench(@TempDir Path folder) {
        bench = new Bench(folder);
    }

    @Test
    void theArmRuntimesAreSmallAndTakeADeploymentUnderEmulation(@TempDir(factory = InMemory.class) Path memory)
            throws IOException {
        for (String architecture : List.of("arm64", "armhf")) {
            Path runtime = bench.packaged("--no-deb", architecture);
            assertThat(Files.size(runtime)).isLessThanOrEqualTo(35 << 20);
            deployUnderEmulation(new Bench(Files.createDirectory(memory.resolve(architecture))), runtime, architecture);
        }
    }

    @Test
    void thePackageWithNoJavaTakesADeploymentOnThatOfTheGateway() {
        bench.sh("tar -xzf \"$1\"", bench.packaged("--no-deb", "nojre"));

        assertThat(bench.path("tutti-agent/jre")).doesNotExist();
        deployOnUnpacked(bench, "*");
    }

    private static void deployUnderEmulation(Bench bench, Path runtime, String architecture) {
        bench.sh(
                """
                tar -xzf "$1"; java=$PWD/tutti-agent/jre/bin/java; mv "$java" "$java.real"
                printf '#!/bin/sh\\nexec qemu-%s-static -L %q %q -Xshare:on -XX:+VerifySharedSpaces "$@"' "$2" "$3" "$java.real" >"$java"
                chmod +x "$java"
                """,
                runtime,
                architecture.equals("arm64") ? "aarch64" : "arm",
                Command.CHECKOUT.resolve(".build/jdk/" + architecture));
        deployOnUnpacked(bench, architecture.replace("hf", ""));
    }

    private static void deployOnUnpacked(Bench bench, String reportedArchitecture) {
        try (var fleet = new LocalFleet("client")) {
            fleet.tutti("agent", "enroll", "server", "--out", bench.path("server"))
                    .ok();
            Command agent = bench.begin("exec tutti-agent/bin/tutti-agent run server");
            try {
                fleet.tutti("deploy", Command.CHECKOUT.resolve("examples/hello"), "--name", "hello")
                        .ok();
                assertThat(fleet.tutti("agents", "(arch=" + reportedArchitecture + ")")
                                .ok()
                                .out())
                        .contains("server");
            } finally {
                agent.process().destroy();
                agent.result();
            }
        }
    }

    @Test
    void theListOfClassesToArchiveIsUpToDate() throws IOException {
        bench.sh("git clone -q \"file://$1\" clone", Command.CHECKOUT);
        bench.sh("clone/runtime-assembly/package --record --no-deb $(dpkg --print-architecture)");

        assertThat(bench.sh("git -C clone diff --unified=0").lines().filter(line -> line.matches("[+-]\\w.*")))
                .as("what `runtime-assembly/package --record` would change")
                .hasSizeLessThan(200);
    }

    @Test
    void twoClonesGiveTheSameBytesAndTheirCliRunsTheDemoWithNeitherOfThem() {
        for (String umask : List.of("022", "077")) {
            bench.sh("umask $1; git clone -q \"file://$2\" clone$1; clone$1/tutti --version", umask, Command.CHECKOUT);
            bench.sh("""
                    umask $1; mkdir -p "$2/.build/jdk"; ln -s "$2/.build/jdk" clone$1/.build
                    clone$1/runtime-assembly/package --out $1 amd64 arm64 armhf nojre cli
                    """, umask, Command.CHECKOUT);
        }
        assertThat(bench.sh("diff -r 022 077; ls 022").lines()).hasSize(15);

        bench.sh("rm -rf clone*; tar -xzf 022/tutti-[0-9]*.tar.gz; dpkg-deb --extract 022/tutti_*.deb root");
        for (String tutti : List.of("tutti/bin/tutti", "root/usr/bin/tutti")) {
            assertThat(bench.sh("\"$1\" demo", tutti).lines()).hasSizeGreaterThanOrEqualTo(5);
        }
        assertThat(bench.sh("tutti/archive-classes tutti; ls tutti")).contains("classes.jsa");
    }

    @Test
    void theAgentsDebInstallsAServiceAndItsBillNamesEveryJar() throws IOException {
        String architecture = bench.sh("dpkg --print-architecture").strip();
        bench.packaged("--untrained", architecture, "nojre");

        assertThat(bench.sh("dpkg-deb --field packages/tutti-agent_*.deb Depends"))
                .contains("libc6 (>= 2.", "libstdc++6", "util-linux")
                .doesNotContain("jre");
        assertThat(bench.sh("dpkg-deb --field packages/*nojre*.deb Depends")).contains("java17-runtime-headless");
        assertThat(bench.sh("dpkg-deb --contents packages/*nojre*.deb")).doesNotContain("/jre/");
        assertThat(bench.sh("""
                        mkdir -p root/var/lib/dpkg
                        dpkg() { command dpkg --root="$PWD/root" --log=/dev/null --force-depends,script-chrootless "$@" >&2; }
                        dpkg --install packages/tutti-agent_*.deb
                        readlink root/etc/systemd/system/multi-user.target.wants/* root/usr/bin/*
                        find root/opt ! -user root -o -perm /022; cp -a root/opt/tutti runtime
                        dpkg --purge tutti-agent; find root/etc root/opt root/usr ! -type d 2>/dev/null || :
                        """).lines())
                .containsExactly("/lib/systemd/system/tutti-agent.service", "/opt/tutti/bin/tutti-agent");

        String bill = Files.readString(bench.path("runtime/sbom.cdx.json"));
        assertThat(bill)
                .contains(bench.sh("sha256sum runtime/*/*.jar | cut -c -64")
                        .lines()
                        .toList())
                .contains("pkg:generic/openjdk@", "org.eclipse.paho.mqttv5.client@", "org.apache.felix.gogo.runtime@");
    }

    @Test
    void theCliComesWithManPagesAndCompletesInBashAndZsh() {
        bench.packaged("cli");
        bench.sh("dpkg-deb --extract packages/tutti_*.deb root");

        assertThat(bench.sh("MANWIDTH=200 man -M root/usr/share/man tutti-deploy"))
                .contains("--name ID", "EXAMPLE");
        assertThat(bench.sh(
                        "for page in root/usr/share/man/man1/*; do man --warnings -l \"$page\" 2>&1 >/dev/null; done"))
                .isEmpty();
        assertThat(bench.sh("""
                        set +eu; . root/usr/share/bash-completion/completions/tutti
                        COMP_LINE='tutti agent enr' COMP_WORDS=(tutti agent enr) COMP_CWORD=2
                        _complete_tutti; echo "${COMPREPLY[@]}"
                        """)).contains("enroll");
        assertThat(bench.sh("timeout 60 zsh -fc \"$1\"", """
                        zmodload zsh/zpty; zpty shell zsh -f
                        zpty -w shell 'fpath+=($PWD/root/usr/share/zsh/vendor-completions); autoload compinit; compinit -uD'
                        zpty -w shell 'tutti() { echo "typed" "$@" end }'
                        zpty -w shell $'tutti agent enr\\t--lab\\t'
                        zpty -r -m shell line '*typed agent*end*'; echo $line
                        """)).contains("typed agent enroll --label");
    }
}
