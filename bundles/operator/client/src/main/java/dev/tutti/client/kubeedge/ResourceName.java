package dev.tutti.client.kubeedge;

import dev.tutti.tosca.Yaml;

/** What tells one resource from another of its kind. */
record ResourceName(String namespace, String name) {
    static ResourceName of(Yaml resource) {
        Yaml metadata = resource.get("metadata");
        return new ResourceName(optional(metadata.get("namespace"), "default"), required(metadata.get("name")));
    }

    static String required(Yaml scalar) {
        String text = optional(scalar, "");
        if (text.isEmpty()) {
            scalar.problem(scalar.name() + " is missing; add it");
        }
        return text;
    }

    /** The API server takes null for a key that is left out. */
    static String optional(Yaml scalar, String otherwise) {
        return scalar.isEmpty()
                ? otherwise
                : scalar.text()
                        .map(String::strip)
                        .filter(text -> !text.isEmpty())
                        .orElse(otherwise);
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
