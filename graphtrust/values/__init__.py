"""One module per value type: parsing, canonical form, similarity and accuracy."""
