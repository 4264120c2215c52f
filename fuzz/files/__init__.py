"""Users' own programs: loading, writing, comparing and checking them."""
