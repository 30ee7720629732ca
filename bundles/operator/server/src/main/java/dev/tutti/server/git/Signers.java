package dev.tutti.server.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.client.RefusedException;
import dev.tutti.storage.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bouncycastle.openpgp.api.OpenPGPCertificate;
import org.bouncycastle.openpgp.api.OpenPGPKeyReader;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.GpgConfig;
import org.eclipse.jgit.lib.SignatureVerifier;
import org.eclipse.jgit.lib.SignatureVerifiers;
import org.eclipse.jgit.revwalk.RevCommit;

/**
 * Demands signed commits: the tip, and each one down its first parents to one that was accepted before. So a signed merge
 * vouches for what it merges, and a signed commit does not vouch for an unsigned one that it happens to stand on.
 */
final class Signers {
    private static final Pattern PGP_BLOCK = Pattern.compile(
            "-----BEGIN PGP PUBLIC KEY BLOCK-----.*?-----END PGP PUBLIC KEY BLOCK-----", Pattern.DOTALL);
    private static final String SSH_KEY = "(ssh|ecdsa|sk)-\\S+\\s+AAAA[\\w+/=]+(\\s.*)?";

    private final Clone clone;
    private final Path file;
    private final Path accepted;
    private final GpgConfig config;
    private String loaded = "";

    /** Throws if the file cannot be used. */
    Signers(Clone clone, Path file) throws IOException {
        this.clone = clone;
        this.file = file;
        accepted = clone.folder().resolve("signed");
        var settings = new Config();
        settings.setString(
                "gpg", "ssh", "allowedSignersFile", sshFile().toAbsolutePath().toString());
        config = new GpgConfig(settings);
        load();
    }

    /**
     * Throws unless the rule holds. With nothing accepted before, only the tip counts.
     *
     * @param deployed what any of the organisation's servers has last applied, or nothing
     */
    void check(String tip, String deployed) throws IOException {
        load();
        String last = Files.exists(accepted) ? Files.readString(accepted) : "";
        RevCommit commit = clone.commit(tip);
        if (!isSigned(commit)) {
            throw refusalOf(commit);
        }
        boolean goesOn = clone.has(last) || clone.has(deployed);
        for (int depth = 1; goesOn && commit.getParentCount() > 0; depth++) {
            commit = clone.commit(commit.getParent(0).name());
            // It takes a walk to tell that one was accepted. Asking late costs only a check of some that need none.
            boolean signed = isSigned(commit);
            goesOn = (signed && Integer.bitCount(depth) > 1)
                    || !(clone.leadsTo(commit.name(), last) || clone.leadsTo(commit.name(), deployed));
            if (goesOn && !signed) {
                throw refusalOf(commit);
            }
        }
        if (!clone.leadsTo(tip, last)) {
            Disk.REAL.replace(accepted, tip.getBytes(UTF_8));
        }
    }

    private boolean isSigned(RevCommit commit) {
        try {
            SignatureVerifier.SignatureVerification result =
                    SignatureVerifiers.verify(clone.repository(), config, commit);
            return result != null && result.verified();
        } catch (IOException | RuntimeException damaged) {
            return false;
        }
    }

    private RefusedException refusalOf(RevCommit commit) {
        return new RefusedException("commit %s %s; take it off the branch, or bring it in by a signed merge"
                .formatted(
                        Clone.brief(commit.name()),
                        commit.getRawGpgSignature() == null
                                ? "is not signed"
                                : "has no valid signature by a key in " + file));
    }

    /** The file has OpenPGP public keys in armour, and SSH keys as in allowed_signers or in a .pub file. */
    private void load() throws IOException {
        String text = new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
        if (text.equals(loaded) && !text.isEmpty()) {
            return;
        }
        List<OpenPGPCertificate> certificates = new ArrayList<>();
        for (Matcher block = PGP_BLOCK.matcher(text); block.find(); ) {
            try {
                certificates.addAll(new OpenPGPKeyReader().parseCertificates(block.group()));
            } catch (IOException | RuntimeException e) {
                throw wrong(
                        text.substring(0, block.start()).lines().count() + 1,
                        "this OpenPGP key is damaged; export it again");
            }
        }
        List<String> lines = PGP_BLOCK
                .matcher(text)
                .replaceAll(block -> block.group().replaceAll("[^\r\n]", ""))
                .lines()
                .map(String::strip)
                .toList();
        List<String> allowed = new ArrayList<>();
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1);
            if (line.matches("([^#].*\\s)?" + SSH_KEY)) {
                allowed.add(line.matches(SSH_KEY) ? "signer " + line : line);
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                throw wrong(
                        number,
                        "this is no public key; paste a line of an SSH .pub file, or the output of `gpg --armor --export`");
            }
        }
        if (certificates.isEmpty() && allowed.isEmpty()) {
            throw wrong(1, "there is no key here, so no commit could be deployed; add one");
        }
        Disk.REAL.replace(sshFile(), (String.join("\n", allowed) + "\n").getBytes(UTF_8));
        SignatureVerifiers.set(GpgConfig.GpgFormat.OPENPGP, new OpenPgpVerifier(certificates));
        SignatureVerifiers.get(GpgConfig.GpgFormat.SSH).clear();
        loaded = text;
    }

    private Path sshFile() {
        return clone.folder().resolve("allowed_signers");
    }

    private RefusedException wrong(long line, String what) {
        return new RefusedException(file + ":" + line + ":1: " + what);
    }
}
