/** Holds all that an organisation signs against its policies. Their language is another module's. */
@Export
@Version("0.1.0")
package dev.tutti.client.policy;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
