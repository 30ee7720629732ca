package dev.tutti.tosca;

import dev.tutti.tosca.internal.write.Templates;
import dev.tutti.tosca.model.Topology;

/** Writes a topology as one TOSCA 2.0 file that imports nothing, and that tells nothing but the topology. */
public final class TemplateWriter {
    private TemplateWriter() {}

    /**
     * The same topology always gives the same bytes, and reading them gives it back but for its positions. That needs
     * everything that it names to be in it: the ends of relationships, slots, members and targets.
     *
     * @throws IllegalArgumentException if a type has two lineages, or a relationship's capability is missing
     */
    public static byte[] write(Topology topology) {
        return new Templates(topology).write();
    }
}
