package dev.tutti.simulation;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A node of a random model, as the simulation itself understands it.
 *
 * @param who names the node through renames, and changes when it has to be deleted and made anew
 * @param needs the names of the nodes that it waits for, with the type of each relationship
 * @param reads the node whose address it is configured with, or null
 * @param host or null
 */
record Part(
        String name,
        String formerName,
        String who,
        String agent,
        String type,
        String image,
        String setting,
        String host,
        Map<String, String> needs,
        String reads) {

    /** The part of {@code who} that also outlasts a replacement. */
    String family() {
        return familyOf(who);
    }

    static String familyOf(String who) {
        return who.substring(0, who.indexOf('.'));
    }

    String version() {
        return image + " " + setting;
    }

    Part valued(String newImage, String newSetting) {
        return new Part(name, formerName, who, agent, type, newImage, newSetting, host, needs, reads);
    }

    Part named(String newName, String before) {
        return new Part(newName, before, who, agent, type, image, setting, host, needs, reads);
    }

    Part reborn(int edition, String newAgent, String newType, String newHost) {
        return new Part(
                name, formerName, family() + "." + edition, newAgent, newType, image, setting, newHost, needs, reads);
    }

    Part wired(String newHost, Map<String, String> newNeeds, String newReads) {
        return new Part(name, formerName, who, agent, type, image, setting, newHost, newNeeds, newReads);
    }

    List<String> awaited() {
        return Stream.concat(Stream.ofNullable(host), needs.keySet().stream()).toList();
    }
}
