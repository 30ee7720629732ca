/** Looks at what others want to run on an organisation's agents, and signs its verdicts. */
@Export
@Version("0.1.0")
package dev.tutti.client.consent;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
