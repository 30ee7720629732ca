/** Revisions of a deployment: proposing, publishing and following them. */
@Export
@Version("0.1.0")
package dev.tutti.client.deployment;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
