"""Episodes behind JSON lines: the host, its transports and the `wa` client."""
