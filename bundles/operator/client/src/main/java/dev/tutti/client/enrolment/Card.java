package dev.tutti.client.enrolment;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.Home;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Names;
import dev.tutti.protocol.trust.SignedDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * The public file that an organisation hands to whoever runs the broker.
 *
 * @param directories each as a JWS, for the revocation lists in them
 */
public record Card(String organisation, String root, List<String> directories) {
    public Card {
        Names.check("organisation", organisation);
        requireNonNull(root);
        directories = List.copyOf(directories);
    }

    public static Card of(Home home, String organisation) throws IOException {
        Path authority = home.authorityOf(organisation);
        String root = Authority.isIn(authority)
                ? Authority.issuerIn(authority).root()
                : requireNonNull(Fleet.readFrom(home.folder()).organisations().get(organisation));
        return new Card(
                organisation,
                root,
                home.directories().all().stream()
                        .filter(each -> each.organisation().equals(organisation))
                        .map(SignedDirectory::jws)
                        .toList());
    }
}
