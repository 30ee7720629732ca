/** Plugins, and core bundles. */
package dev.tutti.installer.internal;
