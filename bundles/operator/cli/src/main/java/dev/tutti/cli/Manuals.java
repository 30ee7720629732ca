package dev.tutti.cli;

import dev.tutti.cli.manual.ManPage;
import dev.tutti.cli.manual.ZshCompletion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Writes the completions and man pages of the CLI's package into a folder that is laid out like /usr/share. */
public final class Manuals {
    private Manuals() {}

    public static void main(String[] arguments) throws IOException {
        Path share = Path.of(arguments[0]);
        CommandLine tutti = Tutti.withEveryCommand();
        write(share.resolve("bash-completion/completions"), "tutti", AutoComplete.bash("tutti", tutti));
        write(share.resolve("zsh/site-functions"), "_tutti", ZshCompletion.of(tutti.getCommandSpec()));
        writePages(share.resolve("man/man1"), tutti.getCommandSpec());
    }

    private static void writePages(Path folder, CommandSpec command) throws IOException {
        var page = new ManPage(command);
        write(folder, page.name() + ".1", page.roff());
        for (ManPage below : page.below()) {
            writePages(folder, below.command());
        }
    }

    private static void write(Path folder, String name, String text) throws IOException {
        Files.writeString(Files.createDirectories(folder).resolve(name), text);
    }
}
