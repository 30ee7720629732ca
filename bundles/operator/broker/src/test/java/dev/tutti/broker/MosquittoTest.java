package dev.tutti.broker;

class MosquittoTest extends BrokerPromises {
    MosquittoTest() {
        super(Broker.MOSQUITTO);
    }
}
