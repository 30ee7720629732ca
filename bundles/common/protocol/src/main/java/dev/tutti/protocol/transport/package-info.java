/** The way to a broker, whichever library dials it. */
@Export
@Version("0.1.0")
package dev.tutti.protocol.transport;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
