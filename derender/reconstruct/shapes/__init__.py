"""What shape a track may have."""
