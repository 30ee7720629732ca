package dev.tutti.client.image;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What the agent is packaged for, by Debian's names. */
enum Architecture {
    AMD64(62, "x86_64-linux-gnu", "/lib64/ld-linux-x86-64.so.2"),
    ARM64(183, "aarch64-linux-gnu", "/lib/ld-linux-aarch64.so.1"),
    ARMHF(40, "arm-linux-gnueabihf", "/lib/ld-linux-armhf.so.3");

    private static final int HEADER_BYTES = 20;
    private static final int MACHINE_AT = 18;

    private final int machine;
    private final String triplet;
    final String loader;

    Architecture(int machine, String triplet, String loader) {
        this.machine = machine;
        this.triplet = triplet;
        this.loader = loader;
    }

    /** From the start of a program. */
    static Optional<Architecture> of(byte[] elf) {
        boolean isElf = elf.length >= HEADER_BYTES && elf[0] == 0x7f && elf[1] == 'E' && elf[2] == 'L';
        return Stream.of(values())
                .filter(each -> isElf && each.machine == Byte.toUnsignedInt(elf[MACHINE_AT]))
                .findFirst();
    }

    List<String> libraryFolders() {
        return List.of("/usr/lib/" + triplet, "/lib/" + triplet, "/usr/lib64", "/lib64", "/usr/lib", "/lib");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
