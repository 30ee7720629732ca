/** Looks at what others want to run on an organisation's agents, and signs its verdicts. */
package dev.tutti.client.consent;
