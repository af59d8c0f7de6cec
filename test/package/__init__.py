"""What `scripts/package` writes, and the README's commands."""
