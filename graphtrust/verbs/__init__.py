"""What each command does: pull, compute, write back."""
