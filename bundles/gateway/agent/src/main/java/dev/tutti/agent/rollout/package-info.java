/** An instance's part in a staged rollout or an all-or-nothing revision, and its maintenance window. */
package dev.tutti.agent.rollout;
