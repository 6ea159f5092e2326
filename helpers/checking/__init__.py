"""What the self-checks and the hidden tests share. Public: it holds no answer."""
