package dev.tutti.gogo.internal;

/** How a user has come in. */
enum Way {
    BROKER,
    SOCKET
}
