package dev.tutti.client.deployment;

import dev.tutti.client.model.Diagram;
import dev.tutti.client.sites.Table;
import dev.tutti.identity.Address;
import dev.tutti.identity.DeploymentId;
import dev.tutti.identity.Instance;
import dev.tutti.protocol.document.Demand;
import dev.tutti.protocol.document.Head;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;

/** A deployment as those who consent to it see it, whether it is their own organisation's or another's. */
public interface Approvable {
    DeploymentId id();

    /** The newest revision's heads for the agents of the caller's organisation. Throws if there is none. */
    Map<Address, Head> ownHeads() throws IOException, InterruptedException;

    /** Who has made that revision. */
    String author() throws IOException;

    /** The subgraph that a head names. Each byte of it has been checked against the head's digest. */
    InputStream subgraphOf(Head head) throws IOException, InterruptedException;

    /** The inputs by instance that go with a head, checked against its digest. */
    Table tableOf(Head head) throws IOException, InterruptedException;

    /** Seals their rows to those of the caller's gateways whose keys the owner may not have had. */
    default void handOutRows(Map<Address, Head> heads) throws IOException, InterruptedException {}

    /** See {@link dev.tutti.client.session.Line#stepAside}. An open subgraph can be read meanwhile. */
    Closeable stepAside();

    DeploymentStatus status(Audience audience) throws IOException, InterruptedException;

    /** The newest revision's nodes and relationships, as far as the caller may know them, with agents in full. */
    Diagram diagram() throws IOException, InterruptedException;

    /** The JSON of each device, from an instance's last report. */
    List<String> twinsToldBy(Instance instance);

    /** Grows whenever the broker tells of something that bears on the status. */
    long version();

    /** The rank of the newest revision that each of the caller's agents has heard of. */
    default Map<Address, Long> reportedRevisions() throws IOException, InterruptedException {
        return Map.of();
    }

    /** Throws if the organisation's policies deny that this be approved, and else says whose approval it needs beyond what the head does. */
    default List<Demand> demandsOn(Address agent, Head head) throws IOException, InterruptedException {
        return List.of();
    }

    default void tidy() throws IOException, InterruptedException {}
}
