/** The agent's part of the audit trail: events ride in the journals, and are signed and sent in batches. */
package dev.tutti.agent.audit;
