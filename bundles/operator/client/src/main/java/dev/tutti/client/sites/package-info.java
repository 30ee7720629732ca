/** Inputs that differ by instance: from the user's file to a checked table for each agent, and a row for each gateway. */
@Export
@Version("0.1.0")
package dev.tutti.client.sites;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
