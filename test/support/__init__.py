"""What the protocol tests, the corpus check and the benchmark share."""
