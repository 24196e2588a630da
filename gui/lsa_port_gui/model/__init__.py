"""What the app holds and computes. Imports no Qt."""
