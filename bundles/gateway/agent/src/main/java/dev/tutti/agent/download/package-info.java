/** Fetches artifacts over HTTPS. */
package dev.tutti.agent.download;
