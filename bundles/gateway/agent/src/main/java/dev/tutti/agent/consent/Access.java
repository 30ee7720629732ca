package dev.tutti.agent.consent;

import dev.tutti.agent.platform.Platform;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Role;
import dev.tutti.identity.Settings;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.Pass;
import dev.tutti.protocol.document.Reply;
import dev.tutti.protocol.document.Request;
import dev.tutti.protocol.trust.Keyring;
import dev.tutti.storage.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Who may ask what of this agent, and how much of the answer another organisation gets. */
public final class Access {

    private static final Set<String> ON_A_NODE = Set.of(Request.INVOKE, Request.NOTIFY);

    /** A pass, and whose it is. */
    public record Given(Identity by, String to, Pass pass) {}

    /** As they are kept on disk, by topic. */
    public record Stored(Map<String, Given> passes) {}

    private final Platform platform;
    private final Keyring keyring;
    private final Address self;
    private final Path file;
    /** Kept on disk too, or after a restart the broker could bring back one that has been withdrawn. */
    private final Map<String, Given> passes = new HashMap<>();

    public Access(Platform platform, Keyring keyring) {
        this.platform = platform;
        this.keyring = keyring;
        self = keyring.self().address();
        file = platform.state().resolve("passes.json");
        try {
            if (Files.exists(file)) {
                passes.putAll(Json.read(Stored.class, file).passes());
            }
        } catch (IOException e) {
            platform.log(String.valueOf(e.getMessage()));
        }
    }

    /** Whether doing it twice does no harm. */
    public static boolean onlyReads(Request request) {
        return Request.READING.contains(request.kind());
    }

    public void hear(Letter letter) throws IOException {
        var given = new Given(letter.signer(), letter.topic().key(), letter.read(Pass.class));
        Given known = passes.get(letter.topic().toString());
        if (known == null || given.pass().sequence() > known.pass().sequence()) {
            passes.put(letter.topic().toString(), given);
            platform.disk().replace(file, Json.write(new Stored(passes)));
        }
    }

    /** Why the request is refused; nothing if it is not. Call it only with a clock that can be trusted. */
    public String objectionTo(Identity asker, Request request) {
        boolean own = isOwn(asker);
        boolean onDeployment = onlyReads(request) || ON_A_NODE.contains(request.kind());
        if (asker.expires() < now()) {
            return "the credentials of " + asker.who() + " have expired";
        } else if (!onDeployment && !own) {
            return "it takes such requests only from the operators of " + self.organisation();
        } else if (!(onDeployment ? mayConcern(asker, request) : asker.has(Role.DEPLOY))) {
            return "the credentials of " + asker.who() + " do not allow that";
        } else if (request.kind().equals(Request.LOGS) && !seesLogs(asker)) {
            return "its logs stay within " + self.organisation();
        } else if (request.kind().equals(Request.TWINS) && !own) {
            return "only " + self.organisation() + " can ask for its twins; others get what a policy shows them";
        } else if (onlyReads(request)) {
            return "";
        }
        var quorum = new Quorum(platform.settings().get(), self.organisation());
        Set<String> approvers = approversOf(asker);
        String teams = Demand.missing(request.demands(), approvers);
        String missing = teams.isEmpty() ? quorum.missing(quorum.heeds(asker.organisation()), approvers) : teams;
        return missing.isEmpty()
                ? ""
                : "that needs " + missing + ", as with `tutti allow " + asker.who() + " --on " + self.name() + "`";
    }

    private boolean mayConcern(Identity asker, Request request) {
        DeploymentId deployment = request.deployment(asker.organisation());
        if (asker.isLent()) {
            return asker.mayDeploy(deployment);
        }
        return (isOwn(asker) || deployment.owner().equals(asker.organisation()))
                && (onlyReads(request) || asker.has(Role.DEPLOY));
    }

    /** Those whose passes for the asker hold now. */
    public Set<String> approversOf(Identity asker) {
        long withdrawn = passes.values().stream()
                .filter(given -> given.to().equals(asker.who()) && given.pass().expires() == 0)
                .mapToLong(given -> given.pass().sequence())
                .reduce(0, Math::max);
        return passes.values().stream()
                .filter(given -> given.to().equals(asker.who())
                        && given.pass().sequence() > withdrawn
                        && !given.by().who().equals(asker.who())
                        && given.pass().expires() > now()
                        && !keyring.directories().shutsOut(given.by()))
                .map(given -> given.by().person())
                .collect(Collectors.toSet());
    }

    /** Another organisation gets values only as its subgraph releases them, and texts only with the logs. */
    public Reply replyFor(Identity asker, Request request, Reply reply) {
        if (isOwn(asker)) {
            return reply;
        } else if (request.kind().equals(Request.READ)) {
            Map<String, String> state = new HashMap<>(reply.parts());
            state.keySet().retainAll(Set.of(Request.STATE));
            return new Reply(reply.result(), reply.note(), state);
        } else if (seesLogs(asker)) {
            return reply;
        }
        return new Reply(
                reply.result(),
                reply.result() == Reply.Result.DONE ? "" : "only " + self.organisation() + " can see why");
    }

    private boolean seesLogs(Identity asker) {
        return platform.settings().get().grants(self, asker.organisation(), Settings.Privilege.LOGS);
    }

    public boolean isOwn(Identity asker) {
        return asker.organisation().equals(self.organisation());
    }

    private long now() {
        return platform.clock().instant().getEpochSecond();
    }
}
