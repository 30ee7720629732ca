package dev.tutti.temperature;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.Random;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttException;

/** A simulated thermometer that reports in Fahrenheit. If it loses the broker it ends, and its agent starts it again. */
public final class Sensor {
    private Sensor() {}

    public static void main(String[] arguments) throws InterruptedException {
        try {
            report();
        } catch (MqttException e) {
            System.err.println("Cannot reach the broker: " + e.getMessage());
            System.exit(1);
        }
    }

    private static void report() throws MqttException, InterruptedException {
        String topic = System.getenv("TOPIC") + "/" + System.getenv("SENSOR");
        long interval = Long.parseLong(System.getenv("INTERVAL_MS"));
        var client = new MqttClient(System.getenv("BROKER_URL"), MqttClient.generateClientId(), null);
        client.connect();
        System.out.println("Publishing to " + topic);

        var random = new Random();
        double fahrenheit = 70;
        while (true) {
            fahrenheit += (70 - fahrenheit) / 10 + random.nextGaussian() / 2;
            client.publish(topic, String.format(Locale.ROOT, "%.1f", fahrenheit).getBytes(UTF_8), 1, false);
            Thread.sleep(interval);
        }
    }
}
