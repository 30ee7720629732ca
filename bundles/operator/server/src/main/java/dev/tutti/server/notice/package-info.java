/** Tells people, by webhook and by e-mail, what needs them and what no longer does. */
package dev.tutti.server.notice;
