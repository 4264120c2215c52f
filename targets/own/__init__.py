"""Users' own passes, named as `module:Name`."""
