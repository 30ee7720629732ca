/**
 * As much of an MQTT 3.1.1 client as the event bus needs. KubeEdge's own broker speaks nothing newer, so the uplink's
 * MQTT 5 will not do; and Paho's client reads a message of any size into the heap.
 */
package dev.tutti.twins.internal.mqtt;
