package dev.tutti.tosca.internal.yaml;

import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** How much YAML the files of one model may still hold between them. A small archive can unpack to a great deal. */
final class Allowance {
    private long characters = 128 << 20;
    private int elements = 10_000_000;

    boolean isSpent() {
        return characters < 0 || elements < 0;
    }

    /** After one file that is too large the others are not worth unpacking. */
    void spendAll() {
        characters = -1;
    }

    void takeText(String text) {
        characters -= text.length();
        if (characters < 0) {
            throw new YamlEngineException("the model has more than 128 MiB of YAML; move large data into artifacts");
        }
    }

    void takeElement() {
        if (--elements < 0) {
            throw new YamlEngineException(
                    "the model has more than 10,000,000 keys and values; move large data into artifacts");
        }
    }
}
