package dev.tutti.temperature;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttException;

/** Stores each reading in Celsius. If it loses broker or database it ends, and its agent starts it again. */
public final class Processor {
    private Processor() {}

    public static void main(String[] arguments) {
        try {
            subscribe();
        } catch (MqttException | SQLException e) {
            System.err.println("Cannot reach the broker or the database: " + e.getMessage());
            System.exit(1);
        }
    }

    private static void subscribe() throws MqttException, SQLException {
        Connection database = DriverManager.getConnection(System.getenv("DATABASE_URL"));
        String prefix = System.getenv("TOPIC") + "/";
        var client = new MqttClient(System.getenv("BROKER_URL"), MqttClient.generateClientId(), null);
        client.connect();
        client.subscribe(
                prefix + "+",
                (topic, message) ->
                        store(database, topic.substring(prefix.length()), new String(message.getPayload(), UTF_8)));
        System.out.println("Storing the readings from " + prefix + "+");
    }

    private static void store(Connection database, String sensor, String fahrenheit) {
        try (PreparedStatement insert =
                database.prepareStatement("INSERT INTO readings (sensor, celsius) VALUES (?, ?)")) {
            insert.setString(1, sensor);
            insert.setDouble(2, (Double.parseDouble(fahrenheit) - 32) * 5 / 9);
            insert.executeUpdate();
        } catch (NumberFormatException e) {
            System.err.println("Skipped a reading from " + sensor + " that is not a number");
        } catch (SQLException e) {
            System.err.println("Cannot store a reading: " + e.getMessage());
            System.exit(1);
        }
    }
}
