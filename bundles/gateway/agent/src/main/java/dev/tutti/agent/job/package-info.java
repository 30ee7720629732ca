/** Commands that run once, outside any deployment. But for the door, nothing here is loaded until one comes. */
package dev.tutti.agent.job;
