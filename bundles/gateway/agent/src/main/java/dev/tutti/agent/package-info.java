/** The agent: one thread that takes messages and results, and hands them to whom they concern. */
package dev.tutti.agent;
