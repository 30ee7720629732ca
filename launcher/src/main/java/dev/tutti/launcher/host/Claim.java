package dev.tutti.launcher.host;

import org.osgi.framework.Version;

/**
 * One node's wish that a bundle be installed.
 *
 * @param name the bundle's symbolic name
 * @param jar the name of its file in the store
 * @param owner tells the node from all others; one line of text
 */
public record Claim(String name, Version version, String jar, String owner) {}
