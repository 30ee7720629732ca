/** What an organisation lets itself sign, and the record of what it has signed and run. */
package dev.tutti.governance;
