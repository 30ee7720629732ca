/** The embedded broker, and configuration for Mosquitto. */
@Export
@Version("0.1.0")
package dev.tutti.broker;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
