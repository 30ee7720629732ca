/** The commands: each parses its arguments, calls the client, and prints. */
package dev.tutti.cli;
