/** Carries a revision through its waves, or to one commit or abort, from what the broker says. */
@Export
@Version("0.1.0")
package dev.tutti.client.rollout;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
