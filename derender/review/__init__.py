"""`derender review`: a local page on which to look at states, correct them and accept them."""
