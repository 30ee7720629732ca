/** Filters over an instance's facts, for operators and agents alike. */
@Export
@Version("0.1.0")
package dev.tutti.planner.facts;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
