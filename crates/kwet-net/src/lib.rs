//! kwet's networks, losses and optimiser, in burn.
