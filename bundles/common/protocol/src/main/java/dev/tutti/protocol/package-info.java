/** Topics, and the signed and sealed envelopes that travel on them. */
@Export
@Version("0.1.0")
package dev.tutti.protocol;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
