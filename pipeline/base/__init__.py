"""What every package needs: errors, files, URLs, progress and interrupts."""
