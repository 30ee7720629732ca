/** The agent's end of the plugins that keep attributes up to date. */
package dev.tutti.agent.feed;
