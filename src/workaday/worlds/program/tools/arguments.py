"""The kinds of argument that several tools take."""

from typing import Annotated

from msgspec import Meta

Name = Annotated[str, Meta(max_length=200)]
Text = Annotated[str, Meta(max_length=1999)]  # llama.cpp cannot build a grammar for a longer limit
Cites = Annotated[str, Meta(max_length=1000, description="Records to attach, with commas between them.")]
Pitch = Annotated[float, Meta(ge=1, le=4)]
