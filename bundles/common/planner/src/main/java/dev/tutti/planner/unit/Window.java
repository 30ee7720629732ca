package dev.tutti.planner.unit;

import dev.tutti.tosca.model.Parameter;
import dev.tutti.tosca.model.Policy;
import dev.tutti.tosca.model.Value;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The times at which a gateway may disturb its workloads, by the clock on its wall.
 *
 * @param zone null for the gateway's own
 */
public record Window(
        String text, List<Period> periods, @Nullable ZoneId zone) {
    public static final String PROPERTY = "window";
    public static final String ZONE_PROPERTY = "time_zone";

    private static final int DAY = 24 * 60;
    private static final Pattern PERIOD =
            Pattern.compile("(?:([A-Za-z][A-Za-z, -]*) )?(\\d\\d?):([0-5]\\d) ?- ?(\\d\\d?):([0-5]\\d)");

    /** In minutes from the start of one of its days. It may end on the next. */
    public record Period(Set<DayOfWeek> days, int from, int to) {}

    /** Of a Rollout policy; null if it sets none. */
    static @Nullable Window of(Policy policy) {
        String text = textOf(policy, PROPERTY);
        String zone = textOf(policy, ZONE_PROPERTY);
        return text == null ? null : new Window(text, periodsIn(text), zone == null ? null : zoneCalled(zone));
    }

    private static @Nullable String textOf(Policy policy, String name) {
        Parameter given = policy.properties().get(name);
        return given != null && given.value() instanceof Value.Text text ? text.value() : null;
    }

    /** Throws {@link IllegalArgumentException}, in the user's words. */
    public static ZoneId zoneCalled(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(
                    "there is no time zone '" + name + "'; name one such as Europe/Berlin", e);
        }
    }

    /** Throws {@link IllegalArgumentException}, in the user's words. */
    public static List<Period> periodsIn(String text) {
        List<Period> periods = new ArrayList<>();
        for (String each : text.split(";", -1)) {
            Matcher period = PERIOD.matcher(each.strip().replace('\u2013', '-'));
            boolean matches = period.matches();
            int from = matches ? minutes(period, 2) : DAY;
            int to = matches ? minutes(period, 4) : DAY;
            if (from >= DAY || to > DAY || from == to) {
                throw new IllegalArgumentException(
                        "'" + each.strip()
                                + "' is not a window; write one such as 02:00-04:00, or Mon-Fri 22:00-02:00; Sat,Sun 00:00-24:00");
            }
            periods.add(new Period(
                    period.group(1) == null ? EnumSet.allOf(DayOfWeek.class) : daysIn(period.group(1)),
                    from,
                    to < from ? to + DAY : to));
        }
        return periods;
    }

    private static int minutes(Matcher period, int hourGroup) {
        return 60 * Integer.parseInt(period.group(hourGroup)) + Integer.parseInt(period.group(hourGroup + 1));
    }

    private static Set<DayOfWeek> daysIn(String text) {
        Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
        for (String run : text.split(",", -1)) {
            String[] ends = run.split("-", 2);
            DayOfWeek last = dayCalled(ends[ends.length - 1].strip());
            for (DayOfWeek day = dayCalled(ends[0].strip()); day != last; day = day.plus(1)) {
                days.add(day);
            }
            days.add(last);
        }
        return days;
    }

    private static DayOfWeek dayCalled(String name) {
        for (DayOfWeek day : DayOfWeek.values()) {
            if (name.length() >= 3 && day.name().startsWith(name.toUpperCase(Locale.ROOT))) {
                return day;
            }
        }
        throw new IllegalArgumentException("'" + name + "' is not a day; write Mon, Tue, Wed, Thu, Fri, Sat or Sun");
    }

    public ZoneId zoneOr(ZoneId own) {
        return zone != null ? zone : own;
    }

    /** When it next opens; the same time if it is open. An hour that the clocks skip is lost, and one that they repeat counts twice. */
    public Instant opening(Instant now, ZoneId own) {
        ZoneId here = zoneOr(own);
        Instant first = Instant.MAX;
        // Two weeks, since the one period of a week may fall into the skipped hour.
        for (int ahead = -1; ahead <= 14; ahead++) {
            LocalDate day = LocalDate.ofInstant(now, here).plusDays(ahead);
            for (Period period : periods) {
                Instant from = day.atStartOfDay()
                        .plusMinutes(period.from())
                        .atZone(here)
                        .toInstant();
                Instant to =
                        day.atStartOfDay().plusMinutes(period.to()).atZone(here).toInstant();
                if (period.days().contains(day.getDayOfWeek())
                        && from.isBefore(to)
                        && now.isBefore(to)
                        && from.isBefore(first)) {
                    first = from;
                }
            }
        }
        return first.isBefore(now) ? now : first;
    }
}
