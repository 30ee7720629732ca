package dev.tutti.cli;

import dev.tutti.client.RefusedException;
import dev.tutti.server.Duties;
import dev.tutti.server.Site;
import dev.tutti.server.chores.Clerk;
import dev.tutti.server.chores.Keeper;
import dev.tutti.server.chores.Librarian;
import dev.tutti.server.chores.Registrar;
import picocli.CommandLine.Option;

/** What {@code serve} does for the organisation besides. */
final class ChoreOptions {

    @Option(
            names = "--accept-gateways",
            description = "Enrol the gateways that apply with a bootstrap identity. Needs an admin's identity.")
    boolean accept;

    @Option(
            names = "--no-renew",
            description = "With an admin's identity, do not renew the certificates that end within a year.")
    boolean noRenew;

    void start(Site site, Duties duties, Clerk clerk) throws RefusedException {
        if (Registrar.canWorkAt(site)) {
            var registrar = new Registrar(site, accept, !noRenew);
            clerk.add(registrar::listen);
            duties.start("registrar", registrar);
        } else if (accept) {
            throw new RefusedException(
                    "only an admin of " + site.organisation() + " can accept gateways; leave out --accept-gateways");
        }
        clerk.add(desk -> new Keeper(site, desk.operator()));
        clerk.add(desk -> new Librarian(site, desk.operator()));
        duties.start("clerk", clerk);
    }
}
