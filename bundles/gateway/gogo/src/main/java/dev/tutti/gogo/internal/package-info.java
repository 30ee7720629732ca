/** The Gogo shell. */
package dev.tutti.gogo.internal;
