/** What is this instance's alone in a model that serves many: its own inputs, its labels and its facts. */
package dev.tutti.agent.sites;
