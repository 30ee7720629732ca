/** On the side of the agent: from wanted units, journal and peers' signals to the next steps. */
@Export
@Version("0.1.0")
package dev.tutti.planner.reconcile;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
