package dev.tutti.client.catalogue;

import dev.tutti.client.RefusedException;
import dev.tutti.client.policy.Gate;
import dev.tutti.client.policy.Policies;
import dev.tutti.client.policy.Question;
import dev.tutti.client.policy.Resident;
import dev.tutti.client.session.Logbook;
import dev.tutti.client.session.Session;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Stamp;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.content.ChunkStore;
import dev.tutti.protocol.content.Content;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Publishes an organisation's profiles. {@code plugins} are the folders with the plugins whose types they may use. */
public record Publication(Session session, Catalogue catalogue, Gate gate, List<Path> plugins) {
    static final long HEADROOM = 1 << 20;
    static final long MOST_BYTES = (64 << 20) + HEADROOM;

    /** What has been published, and the files that it has. */
    public record Receipt(Listing listing, boolean isNew, List<String> files) {}

    /** The same files again are put back on the broker, and may go to more organisations. Others are refused. */
    public Receipt publish(Path folder, Collection<String> alsoTo)
            throws IOException, InterruptedException, InvalidModelException {
        String own = catalogue.organisation();
        var profile = ProfileFolder.read(folder, own, plugins, catalogue);
        List<Listing> earlier = catalogue.listings().stream()
                .filter(each -> each.name().equals(profile.name()))
                .toList();
        session.require(Role.DEPLOY);
        for (String reader : alsoTo) {
            session.keyOf(Address.operatorsOf(reader));
        }
        Policies policies = gate.policies();
        if (policies != null) {
            var deed = new Question.Deed(
                    "publish", "publish", "", Map.of(), profile.name().toString());
            policies.enforce(new Question(policies.self(), deed, "", "", Resident.NONE));
        }
        ChunkStore chunks = catalogue.chunksOf(profile.name());
        Content content = chunks.add(profile::pack);
        if (earlier.stream().anyMatch(each -> !each.content().equals(content))) {
            chunks.keepOnly(earlier.stream().map(Listing::content).toList());
            throw new RefusedException(
                    profile.name()
                            + " has been published with other files, and a published version never changes; give this a new one");
        }
        var fresh = new Listing(
                profile.name(),
                profile.entry(),
                profile.types(),
                content,
                session.newName() + session.newName(),
                session.keyring().identity().person(),
                session.line().date().getEpochSecond(),
                List.of(own));
        Listing listing = earlier.stream().findFirst().orElse(fresh).alsoFor(alsoTo);
        Logbook logbook = session.logbook();
        logbook.write(List.of(logbook.event("publish", listing.name().toString())
                .with("digest", content.digest())
                .with("to", listing.readers())));
        catalogue.keep(listing, chunks);
        send(listing);
        logbook.send();
        return new Receipt(listing, earlier.isEmpty(), List.copyOf(profile.files()));
    }

    /**
     * Puts back those of the organisation's versions that this machine has and the broker has lost, also where other
     * files have taken the name meanwhile, so that those do not pass for it.
     */
    public void refill() throws IOException, InterruptedException {
        for (Listing listing : catalogue.kept()) {
            if (listing.name().organisation().equals(catalogue.organisation())
                    && session.keyring().identity().has(Role.DEPLOY)
                    && catalogue.served().stream().noneMatch(listing::hasTheFilesOf)) {
                send(listing);
            }
        }
    }

    /** The organisation's own listing goes last, since it stands for all the rest. */
    private void send(Listing listing) throws IOException, InterruptedException {
        ChunkStore chunks = catalogue.chunksOf(listing.name());
        List<String> readers = listing.readers().stream()
                .filter(reader -> session.keyring().keyOf(Address.operatorsOf(reader)) != null)
                .sorted(Comparator.comparing(catalogue.organisation()::equals))
                .toList();
        List<Session.Outgoing> messages = new ArrayList<>();
        for (String reader : readers) {
            for (String digest : chunks.chunksOf(listing.content())) {
                Topic topic = listing.chunksFor(reader).topic(session.self(), digest);
                messages.add(() -> session.retained(new Letter(topic, Stamp.NONE, chunks.read(digest))));
            }
            Listing told = reader.equals(catalogue.organisation()) ? listing : listing.onlyFor(reader);
            messages.add(() -> session.retained(session.letter(
                    Address.operatorsOf(reader),
                    Instance.ALL,
                    Topic.Kind.CATALOGUE,
                    listing.name().key(),
                    told)));
        }
        session.publish(messages);
    }
}
