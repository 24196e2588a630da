"""What every folder needs: errors, argument checks, progress, memory limits, arrays on disk."""
