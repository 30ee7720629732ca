/** All that the agent needs of its gateway, so that a simulation can stand in for it. */
package dev.tutti.agent.platform;
