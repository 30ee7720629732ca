package dev.tutti.governance.audit;

import dev.tutti.identity.Identity;
import dev.tutti.protocol.document.Segment;

/** A segment whose signature is right. */
record Proof(Chain chain, Segment segment, Identity signer, String digest) {}
