"""The kept vectors, and fetching the encoder that makes them."""
