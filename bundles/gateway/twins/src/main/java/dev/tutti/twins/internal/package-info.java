/** Device twins: the agent's nodes on one side, and KubeEdge's event bus on the other. */
package dev.tutti.twins.internal;
