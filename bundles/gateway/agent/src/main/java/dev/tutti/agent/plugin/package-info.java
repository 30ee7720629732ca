/** The services of other bundles, as they come and go. */
package dev.tutti.agent.plugin;
