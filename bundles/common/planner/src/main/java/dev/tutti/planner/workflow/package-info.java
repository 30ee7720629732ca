/** Imperative workflows, for operators and for triggers. */
@Export
@Version("0.1.0")
package dev.tutti.planner.workflow;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
