"""What the network around a pair adds to TAF: features of its shape, and learners on them."""
