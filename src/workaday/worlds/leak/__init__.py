"""One night to stop a leak and rebuild a hall floor, with only what is in the flat."""
