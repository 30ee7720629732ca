/** The agent's side of the broker: what it sends, and how it shows that it is there. */
package dev.tutti.agent.uplink;
