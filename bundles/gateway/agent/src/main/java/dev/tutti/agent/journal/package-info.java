/** What the agent must still know after a power cut. */
package dev.tutti.agent.journal;
