/** The checks of {@code tutti-agent doctor}. They write nothing, and dial only the gateway's own broker and proxy. */
package dev.tutti.console.doctor;
