/** KubeEdge's DeviceModel and Device resources, as TOSCA. */
@Export
@Version("0.1.0")
package dev.tutti.client.kubeedge;

import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
