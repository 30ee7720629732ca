/** Makes organisations, and credentials for their people and gateways. */
@Export
@Version("0.1.0")
package dev.tutti.client.enrolment;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
