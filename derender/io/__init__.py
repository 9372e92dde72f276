"""Reading what users type, writing outputs atomically, and finding the shipped files."""
