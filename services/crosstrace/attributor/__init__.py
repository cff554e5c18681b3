"""Links sessions into campaigns."""
