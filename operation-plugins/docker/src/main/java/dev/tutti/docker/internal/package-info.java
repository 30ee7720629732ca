/** Containers. */
package dev.tutti.docker.internal;
