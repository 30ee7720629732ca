/** Statuses, plans and progress as text and as JSON. */
package dev.tutti.cli.print;
