/** The user's side of an agent's shell: lines in, answers out, over any {@link dev.tutti.terminal.Wire}. */
package dev.tutti.terminal;
