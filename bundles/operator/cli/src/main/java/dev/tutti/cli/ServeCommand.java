package dev.tutti.cli;

import dev.tutti.mqtt.PahoTransport;
import dev.tutti.server.Duties;
import dev.tutti.server.Site;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
        name = "serve",
        description = "Deploy from a Git repository, and serve the dashboard. Agents never depend on it.",
        footer = "  tutti serve --git https://git.example.org/fleet.git")
final class ServeCommand extends Action {

    @Override
    public Integer call() throws IOException, InterruptedException {
        var site = new Site(
                tutti().home,
                tutti().home.organisation(tutti().as),
                new PahoTransport(),
                tutti().pluginFolders(),
                terminal()::note);
        var duties = new Duties(site);
        try (duties) {
            Thread.currentThread().join();
        }
        return Tutti.DONE;
    }
}
