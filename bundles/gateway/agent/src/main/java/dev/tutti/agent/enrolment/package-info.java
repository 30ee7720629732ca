/** How a gateway that has only its seeds comes by credentials. */
package dev.tutti.agent.enrolment;
