package dev.tutti.temperature;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttException;

/** {@code Retain URL TOPIC TEXT} leaves a retained message on a broker. An empty text removes it. */
public final class Retain {
    private Retain() {}

    public static void main(String[] arguments) {
        try (var client = new MqttClient(arguments[0], MqttClient.generateClientId(), null)) {
            client.connect();
            client.publish(arguments[1], arguments[2].getBytes(UTF_8), 1, true);
            client.disconnect();
        } catch (MqttException e) {
            System.err.println("Cannot publish to " + arguments[0] + ": " + e.getMessage());
            System.exit(1);
        }
    }
}
