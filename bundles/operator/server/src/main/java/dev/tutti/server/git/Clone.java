package dev.tutti.server.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.tutti.client.RefusedException;
import dev.tutti.storage.Digests;
import dev.tutti.storage.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import org.eclipse.jgit.errors.NoRemoteRepositoryException;
import org.eclipse.jgit.errors.TransportException;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.TagOpt;
import org.eclipse.jgit.transport.Transport;
import org.jspecify.annotations.Nullable;

/** A bare copy of one branch, in a folder that this server has to itself. One thread fetches, and any may read. */
final class Clone implements Closeable {
    private static final String TRACKED = "refs/heads/tracked";

    /** By these names a backup leaves them out. It would wait for a {@code lock}, and this one is held for good. */
    private static final String REPOSITORY = "scratch.repository";

    private static final String CHECKOUT = "scratch.checkout";
    private static final String LOCK = "server.lock";
    private static final int SILENCE_SECONDS = 30;
    private static final int MOST_SERVERS = 16;
    private static final int MOST_MANIFESTS = 8;

    private final Remote remote;
    private final Access access;
    private final Path folder;
    private final FileChannel lock;
    private final Repository repository;
    private final Worktree worktree;
    private final Cache<List<Object>, Manifest> manifests =
            CacheBuilder.newBuilder().maximumSize(MOST_MANIFESTS).build();
    private volatile String branch;

    private Clone(Remote remote, Access access, String branch, Path folder, FileChannel lock) throws IOException {
        this.remote = remote;
        this.access = access;
        this.folder = folder;
        this.lock = lock;
        this.branch = branch.isEmpty() && Files.exists(branchFile()) ? Files.readString(branchFile()) : branch;
        Path git = folder.resolve(REPOSITORY);
        repository =
                new FileRepositoryBuilder().setGitDir(git.toFile()).setBare().build();
        if (!Files.exists(git.resolve("config"))) {
            Disk.REAL.delete(git);
            repository.create(true);
        }
        worktree = new Worktree(repository, folder.toRealPath().resolve(CHECKOUT));
        // A server that was killed leaves it behind.
        Files.deleteIfExists(git.resolve(TRACKED + ".lock"));
    }

    /** With no branch, it follows the one that is the repository's default when it is first fetched. */
    static Clone under(Path parent, Remote remote, Access access, @Nullable String branch) throws IOException {
        NoSettings.install();
        String named = Objects.requireNonNullElse(branch, "");
        if (branch != null && !Repository.isValidRefName(Constants.R_HEADS + branch)) {
            throw new RefusedException("'" + branch + "' cannot be the name of a branch");
        }
        for (int server = 1; server <= MOST_SERVERS; server++) {
            Path folder = parent.resolve(Digests.of(remote + " " + named).substring(0, 16) + "-" + server);
            // This makes the folder, for its owner alone.
            Disk.REAL.append(folder.resolve(LOCK), new byte[0]);
            FileChannel lock = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE);
            if (lock.tryLock() != null) {
                return new Clone(remote, access, named, folder, lock);
            }
            lock.close();
        }
        throw new RefusedException(MOST_SERVERS + " servers already follow " + remote + " from " + parent);
    }

    Path folder() {
        return folder;
    }

    Repository repository() {
        return repository;
    }

    /** For one thread. */
    Worktree worktree() {
        return worktree;
    }

    /** Those that were read last, by content and reader. Each deployment of a commit may ask for the same ones. */
    Cache<List<Object>, Manifest> manifests() {
        return manifests;
    }

    /** Nothing, until it is known. */
    String branch() {
        return branch;
    }

    /** Names the repository and branch among an organisation's servers. Call after a fetch. */
    String source() {
        return Digests.of(remote.place() + " " + branch).substring(0, 32);
    }

    /** Returns the commit at the branch's tip. */
    String fetch() throws IOException {
        try (Transport transport = Transport.open(repository, remote.uri())) {
            access.grant(transport);
            transport.setTimeout(SILENCE_SECONDS);
            transport.setTagOpt(TagOpt.NO_TAGS);
            if (branch.isEmpty()) {
                String found = defaultBranch(transport);
                Disk.REAL.replace(branchFile(), found.getBytes(UTF_8));
                branch = found;
            }
            String ref = Constants.R_HEADS + branch;
            var wanted = new RefSpec().setForceUpdate(true).setSourceDestination(ref, TRACKED);
            return transport
                    .fetch(NullProgressMonitor.INSTANCE, List.of(wanted))
                    .getAdvertisedRef(ref)
                    .getObjectId()
                    .name();
        } catch (TransportException e) {
            throw new IOException("cannot fetch " + remote + ": " + explain(e));
        }
    }

    private static String defaultBranch(Transport transport) throws IOException {
        try (FetchConnection connection = transport.openFetch()) {
            Ref head = connection.getRef(Constants.HEAD);
            if (head != null && head.isSymbolic() && head.getObjectId() != null) {
                return Repository.shortenRefName(head.getTarget().getName());
            } else if (connection.getRef(Constants.R_HEADS + "main") == null) {
                throw new TransportException("it has no default branch; push a commit, or pass --branch");
            }
            return "main";
        }
    }

    private String explain(TransportException failure) throws IOException {
        String why = String.valueOf(failure.getMessage()).replace(remote + ": ", "");
        if (why.contains("Server key did not validate")) {
            return "the host's key is not in known_hosts, or has changed; check it, and add it there or pass --known-hosts";
        } else if (why.contains("not authorized") || why.contains("Authentication is required")) {
            return "the host wants a valid token; pass it with --git-token-file";
        } else if (why.contains("Cannot log in")) {
            return "the host accepts none of the keys; pass one that has no passphrase with --ssh-key";
        } else if (why.contains("Secure connection")) {
            return "the host's certificate is not trusted; pass its authority's with --git-ca";
        } else if (why.contains("available for fetch")) {
            return "it has no branch '" + branch + "'; push one, or pass --branch";
        } else if (failure instanceof NoRemoteRepositoryException) {
            return "there is no such repository, or it may not be read";
        }
        // A host's own words may repeat what it was sent.
        String token = access.token().read();
        return token.isEmpty() ? why : why.replace(token, "***");
    }

    boolean has(String commit) throws IOException {
        return ObjectId.isId(commit) && repository.getObjectDatabase().has(ObjectId.fromString(commit));
    }

    /** Whether a commit is another or one of its ancestors, as far as can be seen from here. */
    boolean leadsTo(String earlier, String later) throws IOException {
        if (earlier.equals(later) || !has(earlier) || !has(later)) {
            return earlier.equals(later);
        }
        try (var walk = new RevWalk(repository)) {
            return walk.parseAny(ObjectId.fromString(earlier)) instanceof RevCommit first
                    && walk.parseAny(ObjectId.fromString(later)) instanceof RevCommit last
                    && walk.isMergedInto(first, last);
        }
    }

    RevCommit commit(String id) throws IOException {
        return repository.parseCommit(ObjectId.fromString(id));
    }

    /** As people write a commit, whatever another has sent for one. */
    static String brief(String commit) {
        return ObjectId.isId(commit) ? commit.substring(0, 10) : "(not a commit)";
    }

    private Path branchFile() {
        return folder.resolve("branch");
    }

    @Override
    public void close() throws IOException {
        try (lock;
                repository) {
            worktree.clear();
        }
    }
}
