"""What runs in a worker process: the jobs, and the session that holds their targets."""
