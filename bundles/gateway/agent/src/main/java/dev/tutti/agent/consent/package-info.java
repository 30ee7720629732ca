/** Whose word it takes for a revision or a request to run here. */
package dev.tutti.agent.consent;
