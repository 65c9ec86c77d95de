"""Parts of the Study and Review screens."""
