/** Reads the audit trail: collects the writers' chains, keeps them, verifies them and merges their events. */
package dev.tutti.governance.audit;
