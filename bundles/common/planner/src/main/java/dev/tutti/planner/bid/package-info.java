/** Who gets the work of a group that has a count, and what capacity that takes. */
@Export
@Version("0.1.0")
package dev.tutti.planner.bid;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
