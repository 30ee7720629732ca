package dev.tutti.temperature;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** {@code Readings URL COUNT} waits until the database has that many readings, and prints the latest. */
public final class Readings {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private Readings() {}

    public static void main(String[] arguments) throws InterruptedException {
        int count = Integer.parseInt(arguments[1]);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        String problem;
        do {
            try {
                List<String> readings = latest(arguments[0], count);
                if (readings.size() == count) {
                    readings.forEach(System.out::println);
                    return;
                }
                problem = "the database has " + readings.size() + " of " + count + " readings";
            } catch (SQLException e) {
                problem = e.getMessage();
            }
            Thread.sleep(200);
        } while (System.nanoTime() - deadline < 0);
        System.err.println("Gave up after " + PATIENCE.toSeconds() + " s: " + problem);
        System.exit(1);
    }

    private static List<String> latest(String url, int count) throws SQLException {
        try (Connection database = DriverManager.getConnection(url);
                PreparedStatement query = database.prepareStatement(
                        "SELECT taken, sensor, celsius FROM readings ORDER BY taken DESC LIMIT ?")) {
            query.setInt(1, count);
            List<String> readings = new ArrayList<>();
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    readings.add(
                            0,
                            String.format(
                                    "%tT.%<tL  %s  %s C", rows.getTimestamp(1), rows.getString(2), rows.getString(3)));
                }
            }
            return readings;
        }
    }
}
