/** Man pages and completion, from the same annotations as the help. */
package dev.tutti.cli.manual;
