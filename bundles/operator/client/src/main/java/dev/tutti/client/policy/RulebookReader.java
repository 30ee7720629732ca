package dev.tutti.client.policy;

import dev.tutti.client.RefusedException;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.util.ServiceLoader;

/** Reads a policy file. It is a service, so that its libraries are loaded only where there are policies. */
public interface RulebookReader {
    /** {@code name} is the file's, for messages. */
    Rulebook read(String name, String text) throws IOException, InvalidModelException;

    static RulebookReader find() throws RefusedException {
        return ServiceLoader.load(RulebookReader.class, RulebookReader.class.getClassLoader())
                .findFirst()
                .orElseThrow(
                        () -> new RefusedException(
                                "the organisation has policies, and this installation lacks tutti-governance, which reads them"));
    }
}
