/** What agents and operators say to each other. Each document says how things are, never what happened. */
@Export
@Version("0.1.0")
package dev.tutti.protocol.document;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
