/** The file in which a gateway's owner states its settings. */
@Export
@Version("0.1.0")
package dev.tutti.settings;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
