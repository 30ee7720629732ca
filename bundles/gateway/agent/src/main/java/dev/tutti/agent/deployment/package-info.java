/** One deployment on this agent: its revisions, its folders and its reports. */
package dev.tutti.agent.deployment;
