/** What the agent offers to the gateway's other bundles. Plugins do not see it. */
@Export
@Version("0.1.0")
package dev.tutti.agent.control;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
