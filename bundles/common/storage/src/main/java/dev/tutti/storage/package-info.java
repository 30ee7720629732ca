/** Versioned JSON, and files that survive a power cut. */
@Export
@Version("0.1.0")
package dev.tutti.storage;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
