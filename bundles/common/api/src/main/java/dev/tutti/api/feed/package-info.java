/** What a plugin implements to keep nodes' attributes up to date, at any rate. */
@Export
@Version("1.0.0")
package dev.tutti.api.feed;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
