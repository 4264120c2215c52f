"""Views of a campaign for people and for CI."""
