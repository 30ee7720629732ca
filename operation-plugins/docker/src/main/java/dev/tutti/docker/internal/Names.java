package dev.tutti.docker.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;

/**
 * What a node's things are called on an engine that others may share. Only the alias changes when it is renamed.
 *
 * @param deployment stands for this deployment on this instance of this agent
 * @param alias the node's name on its networks
 */
record Names(String deployment, String node, String alias) {
    static Names of(Path agentHome, Map<String, String> variables) {
        String deployment = variables.getOrDefault("TUTTI_DEPLOYMENT", "");
        String owner = agentHome + "\0" + variables.get("TUTTI_AGENT") + "\0" + variables.get("TUTTI_INSTANCE") + "\0"
                + deployment;
        String data = variables.getOrDefault("TUTTI_DATA", "");
        String prefix = "tutti-" + readable(deployment.replaceFirst("@.*", "")) + "-";
        // The node's folder is called after the first name that it had.
        String firstName = data.replaceFirst("^.*/([^/]*)-\\w+/data$", "$1");
        return new Names(
                prefix + digest(owner),
                prefix + readable(firstName) + "-" + digest(owner + "\0" + data),
                variables.getOrDefault("TUTTI_NODE", "").replaceAll("[^A-Za-z0-9_.-]", "-"));
    }

    /** A volume or network that the nodes of the deployment share. */
    String shared(String name) {
        return deployment + "_" + name;
    }

    /** An anonymous volume. With a name, it reaches the next container however this one ends. */
    String volumeAt(String target) {
        return node + "_" + digest(target);
    }

    String deploymentLabel() {
        return "dev.tutti.deployment=" + deployment;
    }

    static String digest(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)), 0, 6);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    private static String readable(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        return plain.substring(0, Math.min(plain.length(), 16));
    }
}
