package dev.tutti.planner.bid;

import dev.tutti.planner.bid.Reservations.Share;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.stream.IntStream;

/** The real auctions, prices and reservations, on a broker that takes 10 to 60 ms for each message and loses none. */
final class Bazaar {
    /** What one deployment asks for. */
    record Job(int count, Needs needs) {}

    private record Event(long at, long order, Runnable action) {}

    long deliveries;
    private final List<Map<String, String>> gateways;
    private final List<Reservations> reserved = new ArrayList<>();
    private final Random random;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private long now;
    private long order;

    /** Each gateway is given by its facts. */
    Bazaar(List<Map<String, String>> gateways, Random random) {
        this.gateways = gateways;
        this.random = random;
        gateways.forEach(any -> reserved.add(Reservations.NONE));
    }

    /** Each gateway takes the revision up within half a second. */
    List<Stand> announce(Job job) {
        List<Stand> stands = new ArrayList<>();
        String deployment = "deployment " + order;
        IntStream.range(0, gateways.size()).forEach(index -> stands.add(new Stand(index, deployment, job, stands)));
        stands.forEach(stand -> at(now + random.nextInt(500), stand::open));
        return stands;
    }

    void run(long millis) {
        long until = now + millis;
        while (!events.isEmpty() && events.peek().at() <= until) {
            Event next = events.remove();
            now = next.at();
            next.action().run();
        }
        now = until;
    }

    static List<Integer> holdersAmong(List<Stand> stands) {
        return stands.stream()
                .filter(stand -> stand.auction.stake().holds())
                .map(stand -> stand.index)
                .toList();
    }

    private void at(long time, Runnable action) {
        events.add(new Event(time, order++, action));
    }

    /** One gateway in one auction. */
    final class Stand implements Premises {
        final Auction auction;
        private final int index;
        private final Party self;
        private final String deployment;
        private final Job job;
        private final List<Stand> all;
        private final int load;
        private long lastIn;
        private long turnAt = Agenda.NEVER;

        private Stand(int index, String deployment, Job job, List<Stand> all) {
            this.index = index;
            this.deployment = deployment;
            this.job = job;
            this.all = all;
            self = new Party("" + index, "key " + index);
            load = Means.of(gateways.get(index)).load();
            auction = new Auction(self, "", Stake.NONE, this, random);
        }

        private void open() {
            auction.connected(now);
            turn();
        }

        private void turn() {
            Agenda agenda = auction.turn(now);
            if (!auction.stake().needsCapacity()
                    && !reserved.get(index).of(deployment).equals(Share.NONE)) {
                take(Share.NONE);
            }
            for (Agenda.Post post : agenda.posts()) {
                (post.to().isEmpty() ? all : List.of(all.get(Integer.parseInt(post.to()))))
                        .forEach(to -> to.deliver(self, post.word()));
            }
            long next = agenda.next();
            if (next < turnAt) {
                turnAt = next;
                at(next, () -> {
                    if (turnAt == next) {
                        turnAt = Agenda.NEVER;
                        turn();
                    }
                });
            }
        }

        private void deliver(Party from, Word word) {
            deliveries++;
            lastIn = Math.max(lastIn, now + random.nextInt(10, 60));
            at(lastIn, () -> {
                auction.hear(from, word, now);
                turn();
            });
        }

        private void take(Share share) {
            reserved.set(index, reserved.get(index).with(deployment, share, gateways.get(index)));
        }

        @Override
        public Quota quota() {
            return new Quota(1, job.count(), 0);
        }

        @Override
        public boolean matches() {
            return true;
        }

        @Override
        public boolean isRunning() {
            return false;
        }

        @Override
        public boolean takesRoom() {
            return !job.needs().amounts().equals(Resources.NONE);
        }

        @Override
        public int load() {
            return load;
        }

        @Override
        public Quote quote() {
            Map<String, String> facts = new HashMap<>(gateways.get(index));
            facts.putAll(reserved.get(index).facts());
            return Means.of(facts).quote(job.needs());
        }

        @Override
        public boolean reserve() {
            boolean fits = !quote().refuses();
            if (fits) {
                take(new Share(job.needs().amounts(), 1));
            }
            return fits;
        }

        @Override
        public boolean hasLeft(Party instance) {
            return false;
        }

        @Override
        public long date() {
            return now;
        }
    }
}
