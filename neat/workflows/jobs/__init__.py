"""Work outside the web process: jobs, the resident worker and their processes."""
