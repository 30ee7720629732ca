/** What the launcher shares with the installer, inside the framework. */
@Export
@Version("0.1.0")
package dev.tutti.launcher.host;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
