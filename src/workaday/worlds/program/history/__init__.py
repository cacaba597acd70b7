"""The generator: three years of records, drawn from the seed."""
