package dev.tutti.client.enrolment;

import static java.util.Objects.requireNonNull;

import dev.tutti.client.Home;
import dev.tutti.client.RefusedException;
import dev.tutti.identity.Fleet;
import dev.tutti.identity.Names;
import dev.tutti.protocol.trust.SignedDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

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

    /** Throws unless the file is a sound card. */
    public static Card readFrom(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new RefusedException(file + " is a folder; name the file from `tutti org export`");
        }
        Card card = Joining.readAs(Card.class, Files.readAllBytes(file));
        if (card == null) {
            throw new RefusedException(
                    file + " is not a card from `tutti org export`, or it is damaged; have it sent as an attachment");
        }
        try {
            card.verified();
            return card;
        } catch (IOException e) {
            throw new RefusedException(file + " has been changed since `tutti org export` wrote it: " + e.getMessage());
        }
    }

    /** Its directories. Throws unless the root is one for this name, and has vouched for each of them. */
    public List<SignedDirectory> verified() throws IOException {
        var alone = new Fleet(List.of(""), "", Map.of(organisation, root));
        try {
            X509Certificate certificate = alone.rootOf(organisation);
            certificate.verify(certificate.getPublicKey());
            if (!certificate.getSubjectX500Principal().getName().equals("CN=" + organisation + " root")) {
                throw new IOException("its root is not that of " + organisation);
            }
        } catch (GeneralSecurityException e) {
            throw new IOException("its root is not a valid certificate", e);
        }
        List<SignedDirectory> verified = new ArrayList<>();
        for (String each : directories) {
            verified.add(SignedDirectory.verify(each, alone));
        }
        if (verified.isEmpty()) {
            throw new IOException("it has no directory");
        }
        return verified;
    }
}
