package dev.tutti.devfleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.storage.Disk;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Lets a local fleet run other organisations' operations where its agents cannot switch users. */
final class DevSettings {
    private DevSettings() {}

    /** {@code folder} is an agent's, and is ours. */
    static void writeTo(Path folder, List<String> organisations) throws IOException {
        if (organisations.size() < 2 || canSwitchUsers()) {
            return;
        }
        Object uid = Files.getAttribute(folder, "unix:uid");
        var text =
                new StringBuilder("# This agent cannot switch users, so all operations run as you.\norganisations:\n");
        organisations.forEach(name -> text.append("  " + name + ":\n    user: " + uid + "\n"));
        Disk.REAL.replace(folder.resolve("agent.yaml"), text.toString().getBytes(UTF_8));
    }

    private static boolean canSwitchUsers() {
        try {
            var trial = new ProcessBuilder("unshare", "--mount", "setpriv", "--clear-groups", "true");
            return trial.redirectError(Redirect.DISCARD).start().onExit().join().exitValue() == 0;
        } catch (IOException notInstalled) {
            return false;
        }
    }
}
