/** Who is who in a fleet: addresses, instances, their keys, and the roots that vouch for them. */
@Export
@Version("0.1.0")
package dev.tutti.identity;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
