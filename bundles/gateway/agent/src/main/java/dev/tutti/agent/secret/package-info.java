/** Gives a deployment's operations their secrets, and keeps those out of all that comes back. */
package dev.tutti.agent.secret;
