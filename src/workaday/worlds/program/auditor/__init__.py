"""The auditor. It has no answer key: it works every answer out from the records that the agent could read."""
