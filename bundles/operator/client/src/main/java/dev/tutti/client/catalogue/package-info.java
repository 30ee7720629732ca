/** Versioned types that one team publishes, with their scripts, and others import by name. */
@Export
@Version("0.1.0")
package dev.tutti.client.catalogue;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
