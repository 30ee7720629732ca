package dev.tutti.client;

import static java.util.stream.Collectors.joining;

import dev.tutti.client.session.Requester;
import dev.tutti.client.session.Roster;
import dev.tutti.identity.Address;
import dev.tutti.identity.Instance;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one instance that a user has named, to be asked again and again with long pauses between. */
public final class Correspondent {
    private static final long CATCH_UP_MILLIS = 10;

    private final Operator operator;
    private final Requester requester;
    private final String name;
    private final Address agent;
    private @Nullable Instance instance;

    /** {@code name} is an instance, or an agent that has only one. This waits for nothing. */
    public Correspondent(Operator operator, String name) throws RefusedException {
        String own = operator.session().self().address().organisation();
        this.operator = operator;
        this.name = name.contains("@") ? name : name + "@" + own;
        agent = name.contains("/") ? Instance.parse(this.name).address() : Address.parse(this.name);
        if (!agent.organisation().equals(own)) {
            throw new RefusedException(name + " lets in only the operators of '" + agent.organisation()
                    + "'; if you are one, pass --as " + agent.organisation());
        }
        requester = operator.requester();
    }

    public Map<String, String> ask(String kind, Map<String, String> arguments)
            throws IOException, InterruptedException {
        // Nothing is read during a pause, and the instance may have gone or come back meanwhile.
        operator.session().await("the broker", CATCH_UP_MILLIS, () -> false);
        if (instance == null) {
            instance = find(operator.roster());
        }
        return requester.ask(instance, kind, arguments).parts();
    }

    /** It never picks among replicas: the user must know which gateway answers. */
    private Instance find(Roster roster) throws RefusedException {
        operator.session().keyOf(agent);
        List<Instance> all = roster.instancesOf(agent);
        List<Instance> named = all.stream()
                .filter(each -> !name.contains("/") || each.toString().equals(name))
                .toList();
        if (named.size() == 1) {
            return named.get(0);
        }
        throw new RefusedException((named.isEmpty() ? "there is no instance " + name : name + " has several instances")
                + "; name one of: "
                + all.stream()
                        .limit(10)
                        .map(each -> each + (roster.isOnline(each) ? "" : " (offline)"))
                        .collect(joining(", "))
                + (all.size() > 10 ? ", or another that `tutti agents` lists" : ""));
    }
}
