/** A topology as units: the lanes of steps that agents run, and what each waits for. */
@Export
@Version("0.1.0")
package dev.tutti.planner.unit;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
