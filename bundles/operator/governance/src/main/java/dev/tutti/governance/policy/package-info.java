/** The policy file, and its rules in CEL. */
package dev.tutti.governance.policy;
