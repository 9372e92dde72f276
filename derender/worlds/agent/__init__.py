"""All that the fit knows of the AGENT benchmark."""
