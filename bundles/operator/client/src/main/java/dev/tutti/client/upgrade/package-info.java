/** Sends a runtime to an agent. */
@Export
@Version("0.1.0")
package dev.tutti.client.upgrade;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
