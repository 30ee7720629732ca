/** Large things, cut into chunks that travel by digest. */
@Export
@Version("0.1.0")
package dev.tutti.protocol.content;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
