/** Nodes that stand for those of other deployments. */
@Export
@Version("0.1.0")
package dev.tutti.planner.select;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
