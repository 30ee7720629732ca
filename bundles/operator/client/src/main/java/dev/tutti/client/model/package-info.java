/** Models on disk, and their subgraphs as archives. */
@Export
@Version("0.1.0")
package dev.tutti.client.model;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
