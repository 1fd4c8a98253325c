"""thinc architectures and losses. Only this layer touches torch, and only when it is used."""
