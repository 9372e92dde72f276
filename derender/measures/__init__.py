"""What people analyse, from any state: events, areas of interest, gaze and summaries."""
