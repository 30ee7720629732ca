/** An operator's state folder, and the way into the library. */
@Export
@Version("0.1.0")
package dev.tutti.client;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
