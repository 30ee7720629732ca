/** Commands that the instances of an agent run once: submitting, approving, following and cleaning them away. */
package dev.tutti.client.job;
