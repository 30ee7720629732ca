/** How a gateway that has only its image's identity asks for one of its own, and is answered. */
@Export
@Version("0.1.0")
package dev.tutti.protocol.bootstrap;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
