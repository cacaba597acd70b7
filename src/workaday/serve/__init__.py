"""Episodes behind JSON lines and MCP: the host, its transports and the `wa` client."""
