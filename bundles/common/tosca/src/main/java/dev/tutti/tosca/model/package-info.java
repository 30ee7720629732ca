/** A checked, immutable topology: inheritance applied, defaults filled in and every name resolved. */
@Export
@Version("0.1.0")
package dev.tutti.tosca.model;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
