"""The `program` world: 45 days leading a cooling-plate programme."""
