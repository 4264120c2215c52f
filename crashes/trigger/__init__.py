"""What a bug needs of a case, by which its forms are joined and two bugs of one pass are told apart."""
