/** Puts a home into one encrypted file, and back. */
@Export
@Version("0.1.0")
package dev.tutti.client.backup;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
