"""Things of several parts. Each is built in any unit, standing on y = 0 and facing +z."""
