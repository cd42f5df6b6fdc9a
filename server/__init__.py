"""The shell around the engine: sockets, clocks, stores and HTTP. Nothing here is public Python API."""
