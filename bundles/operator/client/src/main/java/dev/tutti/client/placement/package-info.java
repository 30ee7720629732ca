/** Who holds the work that is placed by bids, who would, and why. */
@Export
@Version("0.1.0")
package dev.tutti.client.placement;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
