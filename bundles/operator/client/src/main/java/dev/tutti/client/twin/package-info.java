/** Devices as operators see them: their values, overrides, and what gateways report. */
@Export
@Version("0.1.0")
package dev.tutti.client.twin;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
