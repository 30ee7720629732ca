/** Holds all that an organisation signs against its policies. Their language is another module's. */
package dev.tutti.client.policy;
