/** Things that operators ask for once. */
package dev.tutti.agent.request;
