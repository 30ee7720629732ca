package dev.tutti.cli;

import dev.tutti.client.summary.Shapes;
import dev.tutti.mqtt.PahoTransport;
import dev.tutti.server.Duties;
import dev.tutti.server.Site;
import dev.tutti.server.api.Api;
import dev.tutti.server.audit.Archivist;
import dev.tutti.server.chores.Clerk;
import dev.tutti.server.git.GitOps;
import dev.tutti.server.live.Lookout;
import dev.tutti.server.notice.Channel;
import dev.tutti.server.notice.Herald;
import dev.tutti.server.web.Pages;
import dev.tutti.server.web.Token;
import dev.tutti.server.web.Web;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "serve",
        description = "Deploy from a Git repository, and serve the dashboard. Agents never depend on it.",
        footer = "  tutti serve%n  tutti serve --git https://git.example.org/fleet.git")
final class ServeCommand extends Action {

    @Mixin
    GitOptions repository;

    @Mixin
    ListenOptions listening;

    @Mixin
    ChoreOptions chores;

    @Mixin
    NoticeOptions notices;

    @Override
    public Integer call() throws IOException, InterruptedException {
        var site = new Site(
                tutti().home,
                tutti().home.organisation(tutti().as),
                new PahoTransport(),
                tutti().pluginFolders(),
                terminal()::note);
        List<Channel> channels = notices.channels();
        var duties = new Duties(site);
        var lookout = new Lookout(site);
        Path tokenFile = site.folder().resolve("token");
        Token token = Token.keptIn(tokenFile);
        var web = new Web(listening.door(), token, site.log());
        try (duties;
                web) {
            var clerk = new Clerk(site);
            GitOps git = repository.start(site, duties, clerk, web);
            chores.start(site, duties, clerk);
            duties.start("lookout", lookout);
            channels.forEach(channel -> Herald.start(
                    site, duties, lookout, () -> git == null ? null : git.state(), channel, notices.grace));
            var archivist = new Archivist(site);
            duties.start("audit", archivist);
            web.route("GET", "/api/audit", archivist);
            new Api(site.organisation(), lookout, duties)
                    .mount(web, Token.keptIn(site.folder().resolve("metrics-token")));
            Pages.mount(web);
            web.start();
            String url = web.url();
            String dashboard = url + "#token=" + token.secret();
            print(
                    () -> Shapes.object("url", url, "dashboard", dashboard, "tokenFile", tokenFile.toString()),
                    () -> List.of("Dashboard: " + dashboard));
            Thread.currentThread().join();
        }
        return Tutti.DONE;
    }
}
