/** What keeps the organisations on one gateway apart: their users, their files and their grants. */
package dev.tutti.agent.tenant;
