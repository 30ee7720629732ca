/** A fleet of real processes on this machine. */
@Export
@Version("0.1.0")
package dev.tutti.devfleet;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
