/**
 * Reads the plain component descriptors that bnd writes. The JDK's XML parser would do so with 150 classes, which then
 * stay in memory. It still reads all other descriptors, and all other XML.
 */
package dev.tutti.launcher.descriptor;
