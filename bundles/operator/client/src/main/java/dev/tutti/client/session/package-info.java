/** An operator's connection: reading what the broker keeps, publishing, and asking instances. */
@Export
@Version("0.1.0")
package dev.tutti.client.session;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
