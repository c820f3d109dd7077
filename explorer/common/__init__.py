"""What every layer uses: errors, notes, argument checks, array types, words and numbers."""
