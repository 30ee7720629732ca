/** Bids for work, and the capacity that it takes. */
package dev.tutti.agent.placement;
