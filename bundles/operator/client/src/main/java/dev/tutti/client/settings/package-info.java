/** Changes the settings and the fleet file of agents. */
@Export
@Version("0.1.0")
package dev.tutti.client.settings;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
