"""What of a compiler a campaign has met, and what it has not."""
