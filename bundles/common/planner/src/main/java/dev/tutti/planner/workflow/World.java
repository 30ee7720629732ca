package dev.tutti.planner.workflow;

import dev.tutti.tosca.model.Slot;
import dev.tutti.tosca.model.Value;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The nodes, as a running workflow reaches them: from an operator's machine, or on their own agent. */
public interface World {
    /** An attribute that an operation sets, as it is now. */
    Value valueOf(Slot slot);

    /** One of TOSCA's node states. */
    String stateOf(String node);

    /** Starts an operation. {@code done} is given why it has failed, or null. */
    void call(String node, String operation, Map<String, Value> inputs, Consumer<@Nullable String> done);

    /** A step that has activities has ended, in the user's words. */
    void tell(String step, String how);
}
