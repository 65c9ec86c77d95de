"""Parts of the Data screen: importing, exporting and forgetting."""
