/** Runs operations on the executors that plugins offer, beside the agent's thread. */
package dev.tutti.agent.operation;
