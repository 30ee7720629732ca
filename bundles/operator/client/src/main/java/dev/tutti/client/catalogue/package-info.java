/** Versioned types that one team publishes, with their scripts, and others import by name. */
package dev.tutti.client.catalogue;
