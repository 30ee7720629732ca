package dev.tutti.cli;

import dev.tutti.cli.print.Texts;
import dev.tutti.client.Operator;
import dev.tutti.client.enrolment.Administration;
import dev.tutti.client.enrolment.Bootstraps;
import dev.tutti.client.enrolment.Member;
import dev.tutti.client.session.UnreachableException;
import dev.tutti.client.summary.Shapes;
import dev.tutti.identity.Identity;
import dev.tutti.tosca.model.InvalidModelException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A command of an admin's, which changes the organisation's register and tells the fleet. */
abstract class Administering extends Action {
    private boolean offline;

    @Override
    public final Integer call() throws IOException, InterruptedException, InvalidModelException {
        check();
        try (Operator operator = dial();
                Administration administration = operator.administration()) {
            try {
                administration.sync();
                operator.session().logbook().catchUp();
            } catch (UnreachableException e) {
                if (!worksOffline()) {
                    throw e;
                }
                administration.checkRegister();
                offline = true;
                terminal().note("tutti: " + e.getMessage() + "; going by this machine's copy of the register");
            }
            return administer(operator, administration);
        }
    }

    /** What can be refused before the broker is dialled. */
    void check() throws IOException, InvalidModelException {}

    /** A revocation does not: it must not seem done while nobody has heard of it. */
    boolean worksOffline() {
        return false;
    }

    /** Returns the exit code. */
    abstract int administer(Operator operator, Administration administration) throws IOException, InterruptedException;

    void publish(Administration administration) throws IOException, InterruptedException {
        if (offline) {
            administration.keep();
            terminal().note("Run `tutti org publish` once the broker can be reached.");
        } else {
            administration.publish();
        }
    }

    static String dateOf(Identity identity) {
        return Instant.ofEpochSecond(identity.expires()).toString();
    }

    int list(List<Member> members) throws IOException {
        return list(members, List.of());
    }

    int list(List<Member> members, List<Bootstraps.Standing> bootstraps) throws IOException {
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        members.forEach(member -> rows.add(rowOf(member.identity())));
        for (Bootstraps.Standing each : bootstraps) {
            Map<String, @Nullable Object> row = rowOf(each.identity());
            row.put("used", each.used());
            row.put("uses", each.uses());
            rows.add(row);
        }
        String[] columns =
                ("name person roles deployments expires" + (bootstraps.isEmpty() ? "" : " used uses")).split(" ");
        return print(() -> rows, () -> Texts.table(rows, columns));
    }

    private static Map<String, @Nullable Object> rowOf(Identity identity) {
        return Shapes.object(
                "name",
                identity.name(),
                "person",
                identity.person().isEmpty() ? null : identity.person(),
                "roles",
                identity.roles(),
                "deployments",
                identity.deployments(),
                "expires",
                dateOf(identity));
    }
}
