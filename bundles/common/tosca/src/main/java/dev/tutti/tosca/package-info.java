/** Reads TOSCA into a topology, and writes a topology as TOSCA. */
@Export
@Version("0.1.0")
package dev.tutti.tosca;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
