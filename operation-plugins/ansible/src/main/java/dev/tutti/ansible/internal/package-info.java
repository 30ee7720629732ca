/** Playbooks. */
package dev.tutti.ansible.internal;
