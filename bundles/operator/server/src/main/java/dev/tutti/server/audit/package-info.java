/** Keeps the audit trail as it comes, so that no cap on a gateway or the broker loses any of it. */
package dev.tutti.server.audit;
