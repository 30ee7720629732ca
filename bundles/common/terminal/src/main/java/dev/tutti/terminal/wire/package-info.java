/** What a shell and an agent say to each other. The agent embeds this package, so it must not use JLine. */
package dev.tutti.terminal.wire;
