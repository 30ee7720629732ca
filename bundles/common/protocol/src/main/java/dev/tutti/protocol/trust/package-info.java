/** Who is still in a fleet, and with which keys: what organisations publish, and what each instance makes of it. */
@Export
@Version("0.1.0")
package dev.tutti.protocol.trust;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
