/** Results summed up over replicas, and in the shapes of their JSON. */
@Export
@Version("0.1.0")
package dev.tutti.client.summary;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
