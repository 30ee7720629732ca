package dev.tutti.agent;

import dev.tutti.identity.Address;
import dev.tutti.identity.Identity;
import dev.tutti.identity.Instance;
import dev.tutti.identity.Role;
import dev.tutti.protocol.Letter;
import dev.tutti.protocol.Topic;
import dev.tutti.protocol.Topic.Kind;
import dev.tutti.protocol.transport.Message;
import dev.tutti.protocol.trust.Keyring;
import java.io.IOException;
import java.util.List;

/** What an agent listens to, and from whom. The broker's rules are only the first fence, so none is relied on. */
record Doorkeeper(Keyring keyring) {
    /** Verdicts come before heads, so that an eviction is known before what it evicts; the mileage, a beacon, before jobs. */
    List<String> filters() {
        Address me = keyring.self().address();
        Address operators = me.operators();
        String instance = keyring.self().name();
        return List.of(
                Topic.filter(me, Instance.ALL, operators, Kind.VERDICT, "#"),
                Topic.filter(me, Instance.ALL, operators, Kind.PASS, "#"),
                Topic.filter(me, Instance.ALL, Kind.HEAD, "#"),
                Topic.filter(me, Instance.ALL, Kind.CLEARANCE, "#"),
                Topic.filter(me, Instance.ALL, Kind.REPORT, "#"),
                Topic.filter(me, Instance.ALL, Kind.HEARTBEAT, "#"),
                Topic.filter(me, instance, me, Kind.HEARTBEAT, "#"),
                Topic.filter(me, Instance.ALL, me, Kind.PLACEMENT, "#"),
                Topic.filter(me, instance, Kind.PLACEMENT, "#"),
                Topic.filter(me, Instance.ALL, me, Kind.WANT, "#"),
                Topic.filter(me, Instance.ALL, Kind.BEACON, "#"),
                Topic.filter(me, instance, me, Kind.BEACON, "#"),
                Topic.filter(me, Instance.ALL, Kind.JOB, "#"),
                Topic.filter(me, instance, Kind.JOB, "#"),
                Topic.filter(me, instance, Kind.REQUEST, "#"));
    }

    /** Throws unless the message is sound, and its sender may send it here. */
    Letter open(Message message) throws IOException {
        Topic topic = Topic.parse(message.topic());
        Letter letter = mayWrite(topic) ? keyring.open(message) : null;
        if (letter == null || !hasTheRole(letter.signer(), topic)) {
            throw new IOException(topic.from() + " may not send that here");
        }
        return letter;
    }

    private boolean mayWrite(Topic topic) {
        Address me = keyring.self().address();
        Address from = topic.from().address();
        return topic.to().equals(me)
                && switch (topic.kind()) {
                    case HEAD ->
                        from.equals(Address.operatorsOf(topic.deployment().owner()));
                    case CLEARANCE ->
                        from.isAgent()
                                || from.equals(
                                        Address.operatorsOf(topic.deployment().owner()));
                    case CHUNK ->
                        from.equals(Address.operatorsOf(topic.deployment().owner()))
                                || from.equals(me)
                                || from.equals(me.operators());
                    case VERDICT, PASS -> from.equals(me.operators());
                    case REQUEST ->
                        from.isOperators()
                                && topic.toInstance().equals(keyring.self().name());
                    case BEACON -> from.isOperators() || from.equals(me);
                    case JOB -> from.isOperators();
                    case WANT -> from.equals(me);
                    case REPORT, HEARTBEAT, PLACEMENT -> from.isAgent();
                    case RECORD,
                            BOOKMARK,
                            PRESENCE,
                            FACTS,
                            REPLY,
                            OUTCOME,
                            GRANT,
                            REGISTER,
                            CATALOGUE,
                            APPLICATION,
                            ANSWER,
                            AUDIT -> false;
                };
    }

    private static boolean hasTheRole(Identity signer, Topic topic) {
        return switch (topic.kind()) {
            case HEAD -> signer.mayDeploy(topic.deployment());
            case CLEARANCE -> topic.from().address().isAgent() || signer.mayDeploy(topic.deployment());
            case VERDICT, PASS -> signer.has(Role.APPROVE);
            default -> true;
        };
    }
}
