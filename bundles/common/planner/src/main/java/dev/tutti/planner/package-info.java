/** Tutti's own TOSCA types, and what its policies ask for. */
@Export
@Version("0.1.0")
package dev.tutti.planner;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
