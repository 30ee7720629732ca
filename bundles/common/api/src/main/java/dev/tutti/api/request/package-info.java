/** What a bundle implements to answer its operators. */
@Export
@Version("1.0.0")
package dev.tutti.api.request;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
