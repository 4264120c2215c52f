"""Joins the language-model generator to a campaign."""
