/** Plugins, as their operators see them. */
@Export
@Version("0.1.0")
package dev.tutti.client.plugin;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
