package dev.tutti.client.enrolment;

import dev.tutti.identity.Address;
import dev.tutti.identity.Certified;
import dev.tutti.identity.Credentials;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Keys;
import dev.tutti.identity.Names;
import dev.tutti.storage.Disk;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** The keys with which an organisation enrols its people and gateways, kept in one folder. */
public final class Authority {
    /** Needed only to make an issuer, so it can be taken offline. */
    private static final String ROOT = "root.json";

    private static final String ISSUER = "issuer.json";
    private static final String ADDRESSES = "addresses";

    /** What enrolment needs. */
    public record Issuer(String organisation, String root, Certified signing) {}

    /** The keys that the instances of an address share, and who they are. */
    public record Enrolled(String address, List<Keys> epochs, List<String> instances) {
        public String addressKey() {
            return epochs.get(epochs.size() - 1).publicKey();
        }
    }

    private final Path folder;
    private final Issuer issuer;

    private Authority(Path folder, Issuer issuer) {
        this.folder = folder;
        this.issuer = issuer;
    }

    public static Authority create(Path folder, String organisation) throws IOException {
        if (Files.exists(folder.resolve(ISSUER))) {
            throw new IOException(folder + " already holds an organisation's keys");
        }
        Certified root = Certificates.root(Names.check("organisation", organisation));
        var issuer = new Issuer(organisation, root.chain().get(0), Certificates.issuer(root, organisation));
        Disk.REAL.replace(folder.resolve(ROOT), Json.write(root));
        Disk.REAL.replace(folder.resolve(ISSUER), Json.write(issuer));
        return new Authority(folder, issuer);
    }

    public static Authority open(Path folder) throws IOException {
        return new Authority(folder, Json.read(Issuer.class, folder.resolve(ISSUER)));
    }

    /** The agents that the authority in this folder has enrolled; none if there is no authority. */
    public static List<Enrolled> agents(Path folder) throws IOException {
        List<Enrolled> agents = new ArrayList<>();
        for (Path file : Disk.list(folder.resolve(ADDRESSES))) {
            if (file.toString().endsWith(".json")) {
                agents.add(Json.read(Enrolled.class, file));
            }
        }
        agents.removeIf(enrolled -> Address.parse(enrolled.address()).isOperators());
        return agents;
    }

    /** The certificate that stands for this organisation in a fleet file. */
    public String root() {
        return issuer.root();
    }

    public Credentials enrol(Instance instance) throws IOException {
        Address address = instance.address();
        if (!address.organisation().equals(issuer.organisation())) {
            throw new IllegalArgumentException(issuer.organisation() + " cannot enrol " + instance);
        }
        Enrolled enrolled = enrolled(address);
        var instances = new TreeSet<>(enrolled.instances());
        instances.add(instance.name());
        save(address, new Enrolled(enrolled.address(), enrolled.epochs(), List.copyOf(instances)));
        return new Credentials(
                instance.toString(),
                Certificates.instance(issuer.signing(), instance),
                Keys.generate(),
                enrolled.epochs(),
                enrolled(address.operators()).addressKey());
    }

    private Enrolled enrolled(Address address) throws IOException {
        if (!Files.exists(file(address))) {
            save(address, new Enrolled(address.toString(), List.of(Keys.generate()), List.of()));
        }
        return Json.read(Enrolled.class, file(address));
    }

    private void save(Address address, Enrolled enrolled) throws IOException {
        Disk.REAL.replace(file(address), Json.write(enrolled));
    }

    private Path file(Address address) {
        return folder.resolve(ADDRESSES).resolve(address.name() + ".json");
    }
}
