/** Child processes, started and ended the same way for every plugin. */
@Export
@Version("1.0.0")
package dev.tutti.api.process;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
