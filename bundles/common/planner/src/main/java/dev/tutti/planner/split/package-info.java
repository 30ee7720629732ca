/** On the side of the operator: a model, checked, split by agent and compared with its last revision. */
@Export
@Version("0.1.0")
package dev.tutti.planner.split;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
