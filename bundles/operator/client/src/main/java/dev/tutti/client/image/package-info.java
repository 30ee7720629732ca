/** Puts the agent into the root file system of a gateway. */
@Export
@Version("0.1.0")
package dev.tutti.client.image;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
