/** What a plugin implements to run operations, and what it is given. */
@Export
@Version("1.1.0")
package dev.tutti.api.operation;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
